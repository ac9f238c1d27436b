# What releases judge differently, and writes to subresources. The validator gets each case as every
# release, and `cargo xtask parity` sends each to every real server.
#
# spec, status  the schemas of those fields; `rule` is a rule on `spec`
# new, old      the object that is written and the one that is stored; without them, the definition is judged
# to            the subresource that is written to
# refused       the releases that refuse it
# says          a part of the first error's message or hint, for the range of all releases

# Definitions
- {spec: {type: string, maxLength: 43}, rule: "isCIDR(self)", refused: ..1.30, says: "`isCIDR` needs Kubernetes 1.31"}
- {spec: {type: string, maxLength: 43}, rule: "ip.isCanonical(self)", refused: ..1.30, says: "`ip` needs Kubernetes 1.31"}
- {spec: {type: integer}, rule: "'%d'.format([self]) != ''", refused: ..1.29, says: "`format` needs Kubernetes 1.30"}
- {spec: {type: string, maxLength: 9}, rule: "strings.quote(self) != ''", refused: ..1.29, says: "`strings` needs Kubernetes 1.30"}
- {spec: {type: string, maxLength: 9}, rule: "sets.contains(['a'], [self])", refused: ..1.29, says: "write `a.all(x, x in b)`"}
- {spec: {type: string, maxLength: 9}, rule: "!format.uuid().validate(self).hasValue()", refused: ..1.31, says: "`format` needs Kubernetes 1.32"}
- {spec: {type: string, maxLength: 9}, rule: "isSemver(self)", refused: ..1.33, says: "`isSemver` needs Kubernetes 1.34"}
- {spec: {type: integer}, rule: "[self].all(i, x, i <= x)", refused: ..1.32, says: "`all` with two variables needs Kubernetes 1.33"}
- {spec: {type: integer}, rule: "[self].first().hasValue()", refused: ..1.32, says: "`first` needs Kubernetes 1.33"}
- {spec: {type: integer}, rule: "optional.unwrap([optional.of(self)]).size() == 1", refused: ..1.32, says: "`optional.unwrap` needs Kubernetes 1.33"}
- {spec: {type: integer}, rule: "[self, 1].distinct().size() == 2", refused: ..1.34, says: "`distinct` needs Kubernetes 1.35"}
- {spec: {type: integer}, rule: "[self, 1].sortBy(x, -x)[0] == 1", refused: ..1.34, says: "`sortBy` needs Kubernetes 1.35"}
- {spec: {type: integer}, rule: "self in lists.range(3)", refused: ..1.34, says: "`lists` needs Kubernetes 1.35"}
- {spec: {type: integer}, rule: "[self].sortBy(x, [x]).size() == 1", refused: ..}
- {spec: {type: object, properties: {namespace: {type: integer}}}, rule: "self.namespace > 0", refused: ..1.31, says: "write `.__namespace__`"}
- {spec: {type: object, properties: {size: {type: integer}}}, rule: "self.`size` > 0", refused: ..1.36}
- {spec: {type: object, properties: {a-b: {type: integer}}}, rule: "self.`a-b` > 0", refused: ..}
- {spec: {type: object, additionalProperties: {type: integer}}, rule: "self.`a-b` > 0", refused: ..1.36}
- {spec: {type: integer, x-kubernetes-validations: [{rule: "self >= oldSelf.orValue(0)", optionalOldSelf: true}]}, refused: ..1.29}
- {spec: {type: integer}, rule: "'%s %s'.format([self]) != ''", refused: "..1.29, 1.31.."}
- {spec: {type: string, maxLength: 9}, rule: "self != '\\ud800'", refused: 1.33..}
- {spec: {type: string, maxLength: 9}, rule: "quantity(self) == quantity('1')", refused: ..1.31}
- {spec: {type: string, maxLength: 9}, rule: "self.matches('(?<name>a)')", refused: ..1.29, says: "RE2"}
- {spec: {type: string, pattern: "(?<name>a)"}, refused: ..1.29, says: "only as `(?P<name>…)`"}
- {spec: {type: array, maxItems: 9, items: {type: integer}}, rule: "self.filter(x, x > 0).all(x, x < 9)", refused: ..1.29}
- {spec: {type: array, maxItems: 99, items: {x-kubernetes-int-or-string: true, maxLength: 9}}, rule: "self.all(x, x != self[0])", refused: ..1.33}
- {spec: {type: array, maxItems: 999, items: {type: string}}, rule: "self.all(x, matches(x, 'a'))", refused: 1.37..}
- {spec: {type: object, oneOf: [{additionalProperties: false}]}, refused: ..1.30}
- {spec: {type: integer, format: int32, default: 3000000000}, refused: 1.36..}
- {spec: {type: string, format: k8s-short-name, default: A_b}, refused: 1.34..}
- {spec: {type: string, maxLength: 9, default: a}, rule: "isIP(self)", refused: ..}

# Objects
- {spec: {type: string, maxLength: 1}, new: {spec: ab}, refused: ..}
- {spec: {type: array, items: {type: object, x-kubernetes-map-type: atomic, x-kubernetes-preserve-unknown-fields: true}, x-kubernetes-list-type: set}, new: {spec: [{a: [1, null, 1.5]}, {a: [1, null, 1.5]}]}, refused: ..}
- {spec: {type: integer}, rule: "self > 5", new: {spec: 1}, refused: ..}
- {spec: {type: object, x-kubernetes-validations: [{rule: "false", reason: FieldValueDuplicate}]}, new: {spec: {}}, refused: ..}
- {spec: {type: number, x-kubernetes-validations: [{rule: "false", reason: FieldValueDuplicate}]}, new: {spec: 1.5}, refused: ..}
- {spec: {type: string, format: k8s-long-name}, new: {spec: A..b}, refused: 1.35..}
- {spec: {type: string, format: mac}, new: {spec: "02005e100001"}, refused: ..1.34}
- {spec: {type: string, format: email}, new: {spec: "a@[192.0.2.1]"}, refused: ..1.31}
- {spec: {type: string, format: ipv6}, new: {spec: "02001:db8::1"}, refused: 1.32..}
- {spec: {type: integer, format: int32}, new: {spec: 2147483648}, refused: 1.36..}
- {spec: {type: integer, format: int32}, new: {spec: true}, refused: ..}
- {spec: {type: integer, format: int32, maximum: 4294967295}, new: {spec: 1}, refused: 1.36..}
- {spec: {type: integer, minimum: 1.5}, new: {spec: 1}, refused: 1.36..}
- {spec: {type: number, format: float}, new: {spec: 1.0e+39}, refused: 1.36..}
- {spec: {type: number, multipleOf: 0.01}, new: {spec: 19.99}, refused: ..1.36}
- {spec: {type: string, maxLength: 43}, rule: "cidr('10.0.0.0/8').containsCIDR(self)", new: {spec: 10.1.0.0/16}, refused: ..1.32}
- {spec: {type: string, maxLength: 9}, rule: "'a'.matches(self)", new: {spec: "(?<n>a)"}, refused: ..1.29}
- {spec: {type: object, properties: {a__b__c: {type: integer}}}, rule: "self == oldSelf", old: {spec: {a__b__c: 1}}, new: {spec: {a__b__c: 2}}, refused: ..1.33}
- {spec: {type: string, maxLength: 9}, rule: "self.indexOf('a') < 9", new: {spec: ""}, refused: ..1.31}
- {spec: {type: string, maxLength: 9}, rule: "self.lastIndexOf('a', 2) < 9", new: {spec: b}, refused: ..1.31}
- {spec: {type: string, maxLength: 9}, rule: "self.lastIndexOf('a') < 9", new: {spec: ""}, refused: ..1.33}
- {spec: {type: array, maxItems: 2, items: {type: integer}, x-kubernetes-list-type: set}, rule: "self == [1, 1]", new: {spec: [1, 2]}, refused: 1.37..}
- {spec: {type: array, maxItems: 9, items: {type: integer}}, new: {spec: [3, 1, 3, 2]}, refused: ..1.34,
   rule: "self.sort() == [1, 2, 3, 3] && self.distinct() == [3, 1, 2] && self.reverse() == [2, 3, 1, 3] && self.slice(1, 3) == [1, 3]"}
- {spec: {type: array, maxItems: 9, items: {type: integer}}, new: {spec: [1, 2]}, refused: ..1.34,
   rule: "self.sortBy(x, -x) == [2, 1] && [self, [3]].flatten() == [1, 2, 3] && [[self]].flatten(2) == [1, 2] && lists.range(2) == [0, 1]"}
- {spec: {type: array, maxItems: 9, items: {type: integer}}, rule: "self.slice(1, 5) == []", new: {spec: [1]}, refused: ..}
- {spec: {type: array, maxItems: 9, items: {type: integer}}, rule: "self.flatten(-1) == []", new: {spec: [1]}, refused: ..}
- {spec: {type: integer, maximum: 5}, old: {spec: 9}, new: {spec: 9, metadata: {labels: {a: b}}}, refused: ..1.29}
- {spec: {type: integer}, rule: "self < 5", old: {spec: 9}, new: {spec: 9, metadata: {labels: {a: b}}}, refused: ..1.29}
- {spec: {type: integer}, new: {spec: 1, metadata: {labels: {a/b/c: d}, ownerReferences: [{apiVersion: a/b/c, kind: A, name: a}]}}, refused: ..}

# Writes to the status
- {to: status, status: &count {type: object, properties: {count: {type: integer, maximum: 5}, note: {type: string, default: none}}}, old: {}, new: {status: {count: 1}}}
- {to: status, status: *count, old: {}, new: {status: {count: 9}}, refused: ..}
- {to: status, status: *count, old: {}, new: {status: {count: nine}}, refused: ..}
- {to: status, status: *count, old: {}, new: {status: {other: 1}}, refused: ..}
- {to: status, status: *count, old: {}, new: {status: 1}, refused: ..}
- {to: status, status: *count, old: {status: {count: 1}}, new: {}}
- {to: status, status: *count, old: {status: {count: 9}}, new: {status: {count: 9, note: a}}, refused: ..1.32}
- {to: status, status: *count, spec: {type: integer, maximum: 5}, old: {spec: 1}, new: {spec: 9, status: {count: 1}}}
- {to: status, status: *count, spec: {type: integer, maximum: 5}, old: {spec: 9}, new: {spec: 9, status: {count: 1}}}
- {to: status, status: *count, spec: {type: integer}, rule: "self < 5", old: {spec: 9}, new: {spec: 9, status: {count: 1}}, refused: ..1.32}
- {to: status, status: {type: object, required: [a], properties: {a: {type: integer}, b: {type: integer}}, not: {required: [b]}}, old: {}, new: {status: {b: 1}}, refused: ..}
- {to: status, status: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}, old: {status: 2}, new: {status: 1}, refused: ..}
- {to: status, status: {type: array, items: {type: integer, minimum: 2}, x-kubernetes-list-type: set}, old: {}, new: {status: [1, 1]}, refused: ..}
- {to: status, spec: &replicas {type: object, properties: {replicas: {type: integer, maximum: 5}, size: {type: integer, maximum: 5}}},
   status: *replicas, old: {}, new: {status: {replicas: -1}}, refused: ..}

# Writes to the scale
- {to: scale, spec: *replicas, old: {spec: {replicas: 1}}, new: {spec: {replicas: 2}}}
- {to: scale, spec: *replicas, old: {}, new: {spec: {replicas: 2}}}
- {to: scale, spec: *replicas, old: {spec: {replicas: 1}}, new: {}}
- {to: scale, spec: *replicas, old: {spec: {replicas: 1}}, new: {spec: {replicas: 9}}, refused: ..}
- {to: scale, spec: *replicas, old: {spec: {replicas: 1}}, new: {spec: {replicas: -1}}, refused: ..}
- {to: scale, spec: *replicas, rule: "self.replicas >= oldSelf.replicas", old: {spec: {replicas: 2}}, new: {spec: {replicas: 1}}, refused: ..}
- {to: scale, spec: *replicas, old: {spec: {replicas: 1, size: 9}}, new: {spec: {replicas: 2}}, refused: ..1.29}
