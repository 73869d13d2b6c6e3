-- The first lines of every script that reads boards. They find the live generation.
--
-- KEYS[1]  the state
-- ARGV[1]  the prefix of the family's keys
-- ARGV[2]  the kinds of board that the state must name, with spaces between them
--
-- Such a script returns {batch, …}, or {} when no live generation holds those kinds.
-- Scores stay strings throughout, since Lua prints a number to 14 digits.

local batch, live = unpack(redis.call('HMGET', KEYS[1], 'batch', 'live'))
if not live or live == '0' then
  return {}
end
if ARGV[2] ~= '' then
  local kinds, kindsAt = unpack(redis.call('HMGET', KEYS[1], 'kinds', 'kindsAt'))
  for kind in string.gmatch(ARGV[2], '%S+') do
    if kindsAt ~= batch or not string.find(' ' .. kinds .. ' ', ' ' .. kind .. ' ', 1, true) then
      return {}
    end
  end
end
local generation = ARGV[1] .. live .. ':'

local function countAbove(board, score)
  return redis.call('ZCOUNT', board, '(' .. score, '+inf')
end

local function countBelow(board, score)
  return redis.call('ZCOUNT', board, '-inf', '(' .. score)
end

-- A member's rank on the whole board named by ARGV[4], or 0 if it names none or they are not on it.
local function wholeRank(member)
  local score = ARGV[4] ~= '' and redis.call('ZSCORE', generation .. ARGV[4], member)
  return score and countAbove(generation .. ARGV[4], score) + 1 or 0
end

