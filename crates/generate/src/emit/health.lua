-- Argo CD runs this with the resource in `obj`. The first match wins.

---@alias Condition { type: string, status: string, reason: string?, message: string?, observedGeneration: integer? }

--- For each kind: its own condition, and the paths of the flags that must be true.
---@type table<string, { condition: string?, flags: string[][] }>
local kinds = {
  -- KINDS
}

---@param path string[]
---@return any
local function at(path)
  local value = obj
  for _, key in ipairs(path) do
    value = value and value[key]
  end
  return value
end

---@type table<string, Condition>
local conditions = {}
local failures = ""
for _, condition in ipairs(at({ "status", "conditions" }) or {}) do
  conditions[condition.type] = condition
  if condition.status == "False" then
    local detail = condition.message and (": " .. condition.message) or ""
    local separator = failures == "" and "" or "; "
    failures = failures .. separator .. condition.type .. " is False (" .. (condition.reason or "") .. ")" .. detail
  end
end

local kind = kinds[obj.kind] or { flags = {} }
local synced = conditions.Synced or {}
local ready = conditions.Ready or {}
local own = kind.condition and conditions[kind.condition] or { status = "True" }

--- Whether a condition or status tells of the present spec, as far as it says.
local function is_current(report)
  local generation = at({ "metadata", "generation" })
  return not (generation and report.observedGeneration) or report.observedGeneration >= generation
end

local usable = ready.status == "True" and own.status == "True"
for _, report in ipairs({ ready, synced, own, obj.status or {} }) do
  usable = usable and is_current(report)
end
for _, path in ipairs(kind.flags) do
  usable = usable and at(path) == true
end

local status = "Progressing"
if synced.status == "False" and synced.reason == "ReconcileError" and is_current(synced) then
  status = "Degraded"
elseif synced.reason == "ReconcilePaused" or at({ "metadata", "annotations", "crossplane.io/paused" }) == "true" then
  status = "Suspended"
elseif usable then
  status = "Healthy"
end

return { status = status, message = failures }
