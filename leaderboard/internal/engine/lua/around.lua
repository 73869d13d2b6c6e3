-- Reads the rows around each of some members. Follows window.lua.
--
-- ARGV[8]   the radius
-- ARGV[9…]  the members
--
-- Returns {batch, size, least, a window for each member}. It is empty for one who is not on the board.

local radius, windows = tonumber(ARGV[8]), {}
for i = 9, #ARGV do
  local index = redis.call('ZREVRANK', board, ARGV[i])
  windows[i - 8] = index and window(math.max(0, index - radius), math.min(size, index + radius + 1)) or {}
end
return {batch, size, least, windows}
