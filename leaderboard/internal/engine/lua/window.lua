-- Reads consecutive rows of a board, best first. Follows view.lua, and comes before page.lua or around.lua.

-- Returns the members from one index to another, and their scores unless the rows hold those.
local function range(first, last)
  first, last = string.format('%d', first), string.format('%d', last) -- Redis would print them as floats, which is slow.
  if ARGV[6] == '1' then
    return redis.call('ZREVRANGE', board, first, last), false
  end
  local scored, members, scores = redis.call('ZREVRANGE', board, first, last, 'WITHSCORES'), {}, {}
  for i = 1, #scored / 2 do
    members[i], scores[i] = scored[2 * i - 1], scored[2 * i]
  end
  return members, scores
end

-- Returns the rows from index `from` up to, but not including, `to`, as {from, members,
-- rows, how many score above the first row, how many score below the last, scores}.
local function window(from, to)
  if from >= to then
    return {from}
  end
  -- One more row on each side tells whether a tie goes on outside, and only then are rows counted.
  local members, scores = range(math.max(from - 1, 0), to)
  local shown = not scores and redis.call('HMGET', rows, unpack(members))
  -- Drops the row at an edge, and returns its score if its neighbor has the same.
  local function drop(edge, neighbor)
    local tied
    if scores then
      tied = scores[edge] == scores[neighbor] and scores[edge]
    else
      tied = string.sub(shown[edge] or '', -8) == string.sub(shown[neighbor] or '', -8) and redis.call('ZSCORE', board, members[neighbor])
    end
    table.remove(members, edge)
    table.remove(scores or shown, edge)
    return tied
  end
  local last = to < size and drop(#members, #members - 1)
  local first = from > 0 and drop(1, 2)
  return {
    from, members, shown or redis.call('HMGET', rows, unpack(members)),
    first and countAbove(board, first) or from, last and countBelow(board, last) or size - to, scores,
  }
end
