-- Reads consecutive rows of a board, best first. Follows read.lua.
--
-- ARGV[4]  the board
-- ARGV[5]  a whole board on which its members' ranks are wanted too, or empty
-- ARGV[6]  the worst rank there that is wanted
-- ARGV[7]  'around', 'first' or 'last'
-- ARGV[8]  the radius, or the number of rows
--
-- For 'around', ARGV[9] is the member. Otherwise ARGV[9…10] are the score and
-- member to start after and ARGV[11…12] those to end before, or empty.
--
-- Returns {batch, size, index of the first row, members and scores, rows, how many
-- score above the first row, how many score below the last, ranks on the whole
-- board}. The last list ends once the ranks are worse than is wanted.

local board = family .. ARGV[4]
local size = redis.call('ZCARD', board)
local count = tonumber(ARGV[8])

-- Compares bytes, as Redis does. Lua's own operator follows the server's locale.
local function greater(a, b)
  for i = 1, math.min(#a, #b) do
    local x, y = string.byte(a, i), string.byte(b, i)
    if x ~= y then
      return x > y
    end
  end
  return #a > #b
end

-- Returns the number of rows that sort ahead of a score and member, and whether
-- that very row is on the board. Equal scores are listed by falling member.
local function locate(score, member)
  local from, to = countAbove(board, score), size - countBelow(board, score)
  while from < to do
    local middle = math.floor((from + to) / 2)
    local other = redis.call('ZREVRANGE', board, middle, middle)[1]
    if other == member then
      return middle, true
    elseif greater(other, member) then
      from = middle + 1
    else
      to = middle
    end
  end
  return from, false
end

local from, to = 0, size -- The window runs from `from` up to, but not including, `to`.
if ARGV[7] == 'around' then
  local index = redis.call('ZREVRANK', board, ARGV[9])
  if index then
    from, to = math.max(0, index - count), math.min(size, index + count + 1)
  else
    to = 0
  end
else
  if ARGV[9] ~= '' then
    local ahead, there = locate(ARGV[9], ARGV[10])
    from = there and ahead + 1 or ahead
  end
  if ARGV[11] ~= '' then
    to = locate(ARGV[11], ARGV[12])
  end
  if ARGV[7] == 'first' then
    to = math.min(to, from + count)
  else
    from = math.max(from, to - count)
  end
end
if from >= to then
  return {batch, size, from}
end

local scored = redis.call('ZREVRANGE', board, from, to - 1, 'WITHSCORES')
local members = {}
for i = 1, to - from do
  members[i] = scored[2 * i - 1]
end
local wholeRanks = {}
for i = 1, ARGV[5] == '' and 0 or to - from do
  local rank = wholeRank(members[i])
  if rank > tonumber(ARGV[6]) then
    break
  end
  wholeRanks[i] = rank
end
return {
  batch, size, from, scored,
  redis.call('HMGET', family .. 'rows', unpack(members)),
  from > 0 and countAbove(board, scored[2]) or 0,
  countBelow(board, scored[#scored]),
  wholeRanks,
}
