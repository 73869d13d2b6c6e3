-- Counts the rows of several boards. Follows read.lua.
--
-- ARGV[4…]  the boards
--
-- Returns {batch, sizes}.

local sizes = {}
for i = 4, #ARGV do
  sizes[#sizes + 1] = redis.call('ZCARD', family .. ARGV[i])
end
return {batch, sizes}
