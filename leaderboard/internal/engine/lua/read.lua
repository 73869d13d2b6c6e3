-- The first lines of every script that reads boards. They find the live generation.
--
-- KEYS[1]  the state
-- KEYS[2]  left out for a replica, which cannot vouch that it has the whole slot
-- ARGV[1]  the prefix of the family's keys
-- ARGV[2]  the format that the node reads
--
-- Such a script returns {batch, …}, or {} when there is no live generation in that format.
-- Scores stay strings throughout, since Lua prints a number to 14 digits.

local batch, live, format = unpack(redis.call('HMGET', KEYS[1], 'batch', 'live', 'format'))
if format ~= ARGV[2] or not live or live == '0' then
  return {}
end
local generation = ARGV[1] .. live .. ':'

-- Returns a key of the live generation. To a replica, one that has moved looks like an empty
-- one, so it then answers with no batch. Keys move whole, and no batch is applied meanwhile.
local function key(name)
  if not KEYS[2] and redis.call('EXISTS', generation .. name) == 0 then
    batch = 0
  end
  return generation .. name
end

-- Members who are tied ask for the same counts, so each is taken once.
local counted = {}
local function count(board, min, max)
  local asked = min .. ' ' .. max .. ' ' .. board
  counted[asked] = counted[asked] or redis.call('ZCOUNT', board, min, max)
  return counted[asked]
end

local function countAbove(board, score)
  return count(board, '(' .. score, '+inf')
end

local function countBelow(board, score)
  return count(board, '-inf', '(' .. score)
end

