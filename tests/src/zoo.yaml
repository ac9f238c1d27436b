# `refused` lists each cause as `field: part of the message`. An editor must flag the same specs,
# unless `onlyByTheServer`.
cases:
- spec: {}

# Unit enums
- spec: {power: "Off"}
- {spec: {power: Sometimes}, refused: ["spec.power: Unsupported value"]}

# Internally tagged, alone and flattened
- spec: {store: {type: Disk, path: a, size: 1}}
- spec: {store: {type: Bucket, url: b}}
- spec: {store: {type: Memory}}
- {spec: {store: {type: Disk, path: a, size: 1, url: b}}, refused: ["spec.store.url: url is only allowed when type is Bucket"]}
- {spec: {store: {type: Disk, size: 1}}, refused: ["spec.store.path: path is required when type is Disk"]}
- {spec: {store: {type: Memory, public: true}}, refused: ["spec.store.public: only allowed"]}
- {old: {store: {type: Memory}}, spec: {store: {type: Disk, path: a, size: 1}}}
- {old: {store: {type: Disk, path: a, size: 2}}, spec: {store: {type: Disk, path: a, size: 1}}, refused: ["spec.store: a disk cannot shrink"]}
- spec: {mount: {at: /a, type: Bucket, url: b, public: true}}
- {spec: {mount: {at: /a, type: Bucket}}, refused: ["spec.mount.url: url is required"]}

# Adjacently tagged
- spec: {payload: {t: Text, c: hello}}
- spec: {payload: {t: Empty}}
- {spec: {payload: {t: Markup}}, refused: ["spec.payload.c: c is required when t is Text or Markup"]}
- {spec: {payload: {t: Empty, c: x}}, refused: ["spec.payload.c: only allowed"]}
- spec: {event: {t: Push, c: {branch: main}}}
- {spec: {event: {t: Tag, c: {branch: main}}}, refused: ["spec.event.c.branch: only allowed", "spec.event.c.name: required"]}

# Externally tagged
- spec: {source: {git: {url: a}}}
- spec: {source: {local-path: a}}
- spec: {source: {inline: {}}}
- {spec: {source: {}}, refused: ["spec.source: exactly one of git, local-path or inline must be set"]}
- {spec: {source: {local-path: a, inline: {}}}, refused: ["spec.source: exactly one of"]}

# Untagged
- spec: {target: {name: a, zone: b}}
- spec: {target: {id: 1}}
- {spec: {target: {name: a, id: 1}}, refused: ["spec.target: the fields must be {name, zone?} or {id, zone?}"]}
- {spec: {target: {zone: b}}, refused: ["spec.target: the fields must be"]}
- spec: {port: 80}
- spec: {port: "On"}
- {spec: {port: 0}, refused: ["spec.port: greater than or equal to 1"]}
- {spec: {port: http}, refused: ["spec.port: a string must be"], onlyByTheServer: true}

# A flattened Option is whole or absent
- spec: {login: {host: a}}
- spec: {login: {host: a, user: b, password: c}}
- {spec: {login: {host: a, user: b}}, refused: ["spec.login: user and password must be set when any of user or password is"]}
- {spec: {login: {host: a, user: b, password: b}}, refused: ["spec.login: choose a better password"], onlyByTheServer: true}

# Unknown fields
- spec: {strict: {x: a}}
- {spec: {strict: {x: a, z: b}}, refused: ['unknown field "spec.strict.z"']}
- spec: {open: {x: a, extra: {nested: [1, {deep: null}]}}}
- spec: {anything: [1, {a: null}]}

# The one-of family
- spec: {choice: {a: 1}}
- spec: {choice: {b: 1, d: 1}}
- {spec: {choice: {a: 1, b: 1, c: 1}}, refused: ["spec.choice: exactly one of a, b or c must be set"]}
- {spec: {choice: {d: 1}}, refused: ["spec.choice: exactly one of"]}
- {spec: {choice: {a: 1, e: 1, f: 1}}, refused: ["spec.choice: at most one of d, e or f may be set"]}
- {spec: {choice: {b: 1}}, refused: ["spec.choice: at least one of a or d must be set"]}

# A struct's default is written in full
- spec: {client: {}}
- spec: {client: {retry: {}}}
- {spec: {client: {retry: {max: 0}}}, refused: ["spec.client.retry: retry at least once"], onlyByTheServer: true}

# Reserved words: a field is escaped, a map key is not
- spec: {reference: {namespace: a, labels: {b: c}}}
- {spec: {reference: {namespace: kube-system}}, refused: ["spec.reference: not there"]}
- {spec: {reference: {labels: {namespace: a}}}, refused: ["spec.reference: no such label"], onlyByTheServer: true}

# Collections
- spec: {zones: [p, q], tags: [1, 2, 3], gaps: [1, null], pair: [true, false]}
- {spec: {zones: [p, p]}, refused: ["spec.zones[1]: Duplicate value"]}
- {spec: {pair: [true]}, refused: ["spec.pair: at least 2 items"]}
- spec: {byLabel: {ab: 1}, byPower: {"On": 1}}
- {spec: {byLabel: {abcdef: 1}}, refused: ["spec.byLabel: keys must have at most 5 characters"]}
- {spec: {byLabel: {A: 1}}, refused: ["spec.byLabel: keys must match"]}
- {spec: {byLabel: {root: 1}}, refused: ["spec.byLabel: root is reserved"], onlyByTheServer: true}
- {spec: {byPower: {Maybe: 1}}, refused: ["spec.byPower: keys must be On, Off or Auto"]}
- spec: {hosts: [abc]}
- {spec: {hosts: [a.b]}, refused: ["spec.hosts: only letters"], onlyByTheServer: true}
- spec: {bounded: {items: [a]}}
- {spec: {bounded: {items: [A]}}, refused: ["spec.bounded.items[0]: should match"]}

# Numbers
- spec: {small: 255, medium: -2147483648, unsigned: 4294967295, large: 1, huge: 9223372036854775807}
- {spec: {small: 256}, refused: ["spec.small: less than or equal to 255"]}
- {spec: {medium: 2147483648}, refused: ["spec.medium: less than or equal to 2147483647"]}
- {spec: {unsigned: -1}, refused: ["spec.unsigned: greater than or equal to 0"]}
- {spec: {huge: -1}, refused: ["spec.huge: greater than or equal to 0"]}
- spec: {nonZero: -1, ratio: 0.1, steps: 4999999995}
- {spec: {nonZero: 0}, refused: ["must not validate the schema (not)"]}
- {spec: {ratio: 0}, refused: ["spec.ratio: greater than 0"]}
- {spec: {steps: 5000000000}, refused: ["spec.steps: less than 5000000000"]}
- {spec: {steps: 7}, refused: ["spec.steps: multiple of 5"]}

# Well-known types
- spec: {cpu: 2, surge: 25%, timeout: 90s, since: "2024-05-01T12:00:00+02:00", address: "::1"}
- spec: {cpu: 500m, surge: 1, timeout: 1d, since: "2024-05-01t12:00:00.5z", address: 192.0.2.1}
- {spec: {cpu: lots}, refused: ["spec.cpu: should match"]}
- {spec: {cpu: 0.5}, refused: ["spec.cpu: must be of type integer,string", "anyOf", "spec.cpu: must be of type integer:"]}
- {spec: {timeout: soon}, refused: ["spec.timeout: must be of type duration"]}
- {spec: {since: yesterday}, refused: ["spec.since: must be of type date-time"]}
- {spec: {address: localhost}, refused: ["anyOf", "spec.address: should match", "spec.address: must be of type ipv4"]}

# Strings. A field's pattern and its type's both hold, and the tighter length wins.
- spec: {anyCase: ABC, label: abc, note: null}
- {spec: {anyCase: abd}, refused: ["spec.anyCase: should match"]}
- {spec: {label: cab}, refused: ["allOf", "spec.label: should match '^(a|b)'"]}
- {spec: {label: aB}, refused: ["spec.label: should match '^[a-z]+$'"]}
- {spec: {label: abcd}, refused: ["spec.label: Too long"]}

# Immutable, and optional
- {old: {class: a}, spec: {class: a, small: 1}}
- {old: {class: a}, spec: {class: b}, refused: ["spec.class: class is immutable"]}
- {old: {class: a}, spec: {}, refused: ["spec: class is immutable"]}
- {old: {}, spec: {class: a}, refused: ["spec: class is immutable"]}

# An embedded object
- spec: {widget: {apiVersion: tests.kindsmith.dev/v1, kind: Widget, metadata: {name: a}, spec: {message: hi}}}
- {spec: {widget: {apiVersion: tests.kindsmith.dev/v1, kind: Gadget, spec: {message: hi}}}, refused: ["spec.widget.kind: Unsupported value"]}
