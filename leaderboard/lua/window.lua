-- Reads consecutive rows of a board, best first. Follows read.lua.
--
-- ARGV[2]  the board
-- ARGV[3]  the whole board that it is a part of, or empty if ranks there are not wanted
-- ARGV[4]  the worst rank there that is wanted
-- ARGV[5]  'around', 'first' or 'last'
-- ARGV[6]  the radius, or the number of rows
--
-- For 'around', ARGV[7] is the player. Otherwise ARGV[7…8] are the score and
-- player to start after and ARGV[9…10] those to end before, or empty.
--
-- Returns {batch, size, index of the first row, players and scores, rows, how many
-- score above the first row, how many score below the last, ranks on the whole
-- board}. The last list ends once the ranks are worse than is wanted.

local board = generation .. ARGV[2]
local size = redis.call('ZCARD', board)
local count = tonumber(ARGV[6])

-- Returns the number of rows that sort ahead of a score and player, and whether
-- that very row is on the board. Equal scores are listed by falling id. Ids are
-- compared as numbers, because Lua compares strings by the server's locale.
local function locate(score, player)
  local high, low = struct.unpack('>I4I4', player)
  local from, to = countAbove(board, score), size - countBelow(board, score)
  while from < to do
    local middle = math.floor((from + to) / 2)
    local h, l = struct.unpack('>I4I4', redis.call('ZREVRANGE', board, middle, middle)[1])
    if h == high and l == low then
      return middle, true
    elseif h > high or (h == high and l > low) then
      from = middle + 1
    else
      to = middle
    end
  end
  return from, false
end

local from, to = 0, size -- The window runs from `from` up to, but not including, `to`.
if ARGV[5] == 'around' then
  local index = redis.call('ZREVRANK', board, ARGV[7])
  if index then
    from, to = math.max(0, index - count), math.min(size, index + count + 1)
  else
    to = 0
  end
else
  if ARGV[7] ~= '' then
    local ahead, there = locate(ARGV[7], ARGV[8])
    from = there and ahead + 1 or ahead
  end
  if ARGV[9] ~= '' then
    to = locate(ARGV[9], ARGV[10])
  end
  if ARGV[5] == 'first' then
    to = math.min(to, from + count)
  else
    from = math.max(from, to - count)
  end
end
if from >= to then
  return {batch, size, from}
end

local scored = redis.call('ZREVRANGE', board, from, to - 1, 'WITHSCORES')
local players = {}
for i = 1, to - from do
  players[i] = scored[2 * i - 1]
end
local wholeRanks = {}
for i = 1, to - from do
  local rank = wholeRank(scored[2 * i])
  if rank == 0 or rank > tonumber(ARGV[4]) then
    break
  end
  wholeRanks[i] = rank
end
return {
  batch, size, from, scored,
  redis.call('HMGET', generation .. 'rows', unpack(players)),
  from > 0 and countAbove(board, scored[2]) or 0,
  countBelow(board, scored[#scored]),
  wholeRanks,
}
