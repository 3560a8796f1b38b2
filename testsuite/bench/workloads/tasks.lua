-- Everyday Lua: objects, tables, text, closures and arithmetic.
-- Usage: lua tasks.lua usual|other ROUNDS SEED
-- SPDX-License-Identifier: GPL-3.0-or-later

local state = tonumber(arg[3])

local function random(limit)
  state = (state * 48271) % 2147483647
  return state % limit + 1
end

local function random_word()
  local letters = {}
  for i = 1, 1 + random(3) do letters[i] = string.char(96 + random(9)) end
  return table.concat(letters)
end

local Heap = {}
Heap.__index = Heap

function Heap:push(item)
  local at = #self + 1
  while at > 1 and self[at // 2].cost > item.cost do
    self[at] = self[at // 2]
    at = at // 2
  end
  self[at] = item
end

function Heap:pop()
  local top, last = self[1], table.remove(self)
  local at, size = 1, #self
  if size == 0 then return top end
  while 2 * at <= size do
    local child = 2 * at
    if child < size and self[child + 1].cost < self[child].cost then
      child = child + 1
    end
    if self[child].cost >= last.cost then break end
    self[at], at = self[child], child
  end
  self[at] = last
  return top
end

local function shortest_paths()
  local size, roads, distance, total = 400 + random(200), {}, {}, 0
  for town = 1, size do
    roads[town] = {}
    for i = 1, 1 + random(4) do
      roads[town][i] = {to = random(size), length = random(50)}
    end
  end
  local queue = setmetatable({}, Heap)
  queue:push{town = 1, cost = 0}
  while #queue > 0 do
    local step = queue:pop()
    if not distance[step.town] then
      distance[step.town], total = step.cost, total + step.cost
      for _, road in ipairs(roads[step.town]) do
        queue:push{town = road.to, cost = step.cost + road.length}
      end
    end
  end
  return total
end

local function word_index()
  local words, seen, ranked = {}, {}, {}
  for i = 1, 500 + random(300) do words[i] = random_word() end
  local text = table.concat(words, " "):gsub("a(%a)", "%1e")
  for word in text:gmatch("%a+") do seen[word] = (seen[word] or 0) + 1 end
  for word, count in pairs(seen) do
    ranked[#ranked + 1] = ("%03d:%s"):format(count, word:upper())
  end
  table.sort(ranked, function(a, b) return a > b end)
  return #ranked + ranked[1]:byte(-1)
end

local function random_formula(depth)
  if depth == 0 then
    local constant = random(9)
    if constant > 5 then return function(x) return x end end
    return function() return constant end
  end
  local left, right = random_formula(depth - 1), random_formula(depth - 1)
  if random(2) == 1 then return function(x) return left(x) + right(x) end end
  return function(x) return left(x) * right(x) % 1009 end
end

local function formulas()
  local formula, total = random_formula(6), 0
  for x = 1, 100 do total = total + formula(x) end
  return total
end

local function heat_flow()
  local rod = {}
  for i = 1, 200 do rod[i] = random(100) / 3 end
  for _ = 1, 60 do
    for i = 2, #rod - 1 do
      rod[i] = rod[i] + 0.25 * (rod[i - 1] - 2 * rod[i] + rod[i + 1])
    end
  end
  return math.floor(rod[100])
end

local function compile_chunks()
  local lines = {"local total = 0"}
  for i = 2, 400 do
    lines[i] = ("if total < %d then total = total + #'%s' end")
      :format(random(999), random_word())
  end
  return load(table.concat(lines, "\n") .. " return total")()
end

local function pack_records()
  local total = 0
  local records = coroutine.wrap(function()
    for i = 1, 2000 do
      coroutine.yield(string.pack("<i4s1", i, utf8.char(random(5000))))
    end
  end)
  for record in records do
    local number, text = string.unpack("<i4s1", record)
    total = total ~ (number << 3) | utf8.codepoint(text) >> 2
  end
  return total
end

local tasks = {
  usual = {shortest_paths, word_index, formulas, heat_flow},
  other = {compile_chunks, pack_records},
}

local checksum = 0
for _ = 1, tonumber(arg[2]) do
  for _, task in ipairs(tasks[arg[1]]) do
    checksum = (checksum * 31 + task()) % 1000000007
  end
end
print(checksum)
