-- The one function of Redis's cmsgpack library that BullMQ's scripts call. fakeredis lacks it.
local byte, sub = string.byte, string.sub
local decode

local function unsigned(text, at, size)
  local value = 0
  for index = at, at + size - 1 do value = value * 256 + byte(text, index) end
  return value, at + size
end

local function signed(text, at, size)
  local value = byte(text, at)
  if value > 127 then value = value - 256 end
  for index = at + 1, at + size - 1 do value = value * 256 + byte(text, index) end
  return value, at + size
end

local function chars(text, length, at)
  return sub(text, at, at + length - 1), at + length
end

local function array(text, length, at)
  local items = {}
  for index = 1, length do items[index], at = decode(text, at) end
  return items, at
end

local function map(text, length, at)
  local items, key = {}, nil
  for _ = 1, length do
    key, at = decode(text, at)
    items[key], at = decode(text, at)
  end
  return items, at
end

function decode(text, at)
  local tag = byte(text, at)
  at = at + 1
  if tag < 0x80 then return tag, at end
  if tag < 0x90 then return map(text, tag - 0x80, at) end
  if tag < 0xa0 then return array(text, tag - 0x90, at) end
  if tag < 0xc0 then return chars(text, tag - 0xa0, at) end
  if tag >= 0xe0 then return tag - 256, at end
  if tag == 0xc0 then return nil, at end
  if tag == 0xc2 or tag == 0xc3 then return tag == 0xc3, at end
  if tag >= 0xcc and tag <= 0xcf then return unsigned(text, at, 2 ^ (tag - 0xcc)) end
  if tag >= 0xd0 and tag <= 0xd3 then return signed(text, at, 2 ^ (tag - 0xd0)) end
  if tag >= 0xd9 and tag <= 0xdb then return chars(text, unsigned(text, at, 2 ^ (tag - 0xd9))) end
  if tag == 0xdc then return array(text, unsigned(text, at, 2)) end
  if tag == 0xde then return map(text, unsigned(text, at, 2)) end
  error("this cmsgpack does not decode type " .. tag)
end

return { unpack = function(text) return (decode(text, 1)) end }
