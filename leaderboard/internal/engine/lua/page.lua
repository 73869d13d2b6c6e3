-- Reads a page of a board. Follows window.lua.
--
-- ARGV[7]      'first' or 'last'
-- ARGV[8]      the number of rows
-- ARGV[9…10]   the score and member to start after, or empty
-- ARGV[11…12]  those to end before, or empty
--
-- Returns {batch, size, least, window}.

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

local from, to = 0, size
if ARGV[9] ~= '' then
  local ahead, there = locate(ARGV[9], ARGV[10])
  from = there and ahead + 1 or ahead
end
if ARGV[11] ~= '' then
  to = locate(ARGV[11], ARGV[12])
end
if ARGV[7] == 'first' then
  to = math.min(to, from + tonumber(ARGV[8]))
else
  from = math.max(from, to - tonumber(ARGV[8]))
end
return {batch, size, least, window(from, to)}
