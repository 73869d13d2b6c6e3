-- Opens every script that reads boards, and finds the live generation.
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

-- The least score that holds one of the C6 seats of a whole pilots' board, or
-- false where there are none.
local function seatScore(name, seats)
  if seats == '0' then
    return false
  end
  return redis.call('ZREVRANGE', generation .. name, seats - 1, seats - 1, 'WITHSCORES')[2] or '-inf'
end

