-- The first lines of every script that reads boards. They find the live generation.
--
-- KEYS[1]  the state
-- ARGV[1]  the prefix of the league's keys
--
-- Such a script returns {batch, …}, or {} when there is no live generation.
-- Scores stay strings throughout, since Lua prints a number to 14 digits.

local batch, live = unpack(redis.call('HMGET', KEYS[1], 'batch', 'live'))
if not live or live == '0' then
  return {}
end
local generation = ARGV[1] .. live .. ':'

local function countAbove(board, score)
  return redis.call('ZCOUNT', board, '(' .. score, '+inf')
end

local function countBelow(board, score)
  return redis.call('ZCOUNT', board, '-inf', '(' .. score)
end

-- The rank of a score on the whole board named by ARGV[3], or 0 if it names none.
local function wholeRank(score)
  return ARGV[3] == '' and 0 or countAbove(generation .. ARGV[3], score) + 1
end

