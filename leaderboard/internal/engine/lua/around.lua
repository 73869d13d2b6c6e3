-- Reads the rows around each of some members. Follows window.lua.
--
-- ARGV[7]   the radius
-- ARGV[8…]  the members
--
-- Returns {batch, size, least, a window for each member}. It is empty for one who is not on the board.

local radius, windows = tonumber(ARGV[7]), {}
for i = 8, #ARGV do
  local index = redis.call('ZREVRANK', board, ARGV[i])
  windows[i - 7] = index and window(math.max(0, index - radius), math.min(size, index + radius + 1)) or {}
end
return {batch, size, least, windows}
