-- Counts a board's scores in bands of equal width. Follows read.lua.
--
-- ARGV[2]  the board
-- ARGV[3]  the width, a whole number
-- ARGV[4]  the most bands to count
--
-- Returns {batch, number of bands, start of the lowest, counts}. The counts are
-- left out when there are too many bands.

local board = generation .. ARGV[2]
local width = tonumber(ARGV[3])

local function bandAt(index)
  local score = redis.call('ZRANGE', board, index, index, 'WITHSCORES')[2]
  return score and math.floor(math.floor(tonumber(score)) / width)
end

local lowest, highest = bandAt(0), bandAt(-1)
if not lowest then
  return {batch, 0}
end
local bands = highest - lowest + 1
local counts = {}
if bands <= tonumber(ARGV[4]) then
  for band = lowest, highest do
    counts[#counts + 1] = redis.call('ZCOUNT', board, band * width, string.format('(%d', (band + 1) * width))
  end
end
return {batch, bands, lowest * width, counts}
