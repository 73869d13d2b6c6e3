-- The first lines of every script that reads boards. They find the live generation.
--
-- KEYS[1]  the state
-- ARGV[1]  the prefix of the league's keys
-- ARGV[2]  the prefix of the family's keys within a generation
-- ARGV[3]  the kinds of board that the state must name, with spaces between them
--
-- Such a script returns {batch, …}, or {} when no live generation holds those kinds.
-- Scores stay strings throughout, since Lua prints a number to 14 digits.

local batch, live = unpack(redis.call('HMGET', KEYS[1], 'batch', 'live'))
if not live or live == '0' then
  return {}
end
if ARGV[3] ~= '' then
  local kinds, kindsAt = unpack(redis.call('HMGET', KEYS[1], 'kinds', 'kindsAt'))
  for kind in string.gmatch(ARGV[3], '%S+') do
    if kindsAt ~= batch or not string.find(' ' .. kinds .. ' ', ' ' .. kind .. ' ', 1, true) then
      return {}
    end
  end
end
local family = ARGV[1] .. live .. ':' .. ARGV[2]

local function countAbove(board, score)
  return redis.call('ZCOUNT', board, '(' .. score, '+inf')
end

local function countBelow(board, score)
  return redis.call('ZCOUNT', board, '-inf', '(' .. score)
end

-- A member's rank on the whole board named by ARGV[5], or 0 if it names none or they are not on it.
local function wholeRank(member)
  local score = ARGV[5] ~= '' and redis.call('ZSCORE', family .. ARGV[5], member)
  return score and countAbove(family .. ARGV[5], score) + 1 or 0
end

