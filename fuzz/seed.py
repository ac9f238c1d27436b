"""Fills fuzz/corpus from the fixtures, the generated CRDs and any reference data."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT: Path = Path(__file__).resolve().parent.parent
REFERENCE: Path = Path(os.environ.get("KINDSMITH_REFERENCE", ROOT.parent / "shared"))
PARITY: Path = REFERENCE / "parity"
LARGEST_SEED: int = 8000


def main() -> None:
    seed_engine()
    seed_readers()


def seed_readers() -> None:
    for name in ["workloads", "network", "settings"]:
        for value in yaml.safe_load_all((ROOT / f"fixtures/builtin/{name}.yaml").read_text()):
            save("builtin", json.dumps([value, value], default=str))
    for path in [*ROOT.glob("fixtures/rules/*"), *ROOT.glob("fixtures/updates/**/*.yaml")]:
        save("cases", path.read_text()[:2000])
    for path in ROOT.glob("crates/cli/src/init/template/*s.yaml"):
        save(path.stem, path.read_text().replace("\n# ", "\n"))
    save("settings", (ROOT / "acknowledged-changes.yaml").read_text()[:1000])
    save("settings", 'kubernetes: "1.33..1.37"\nskip: [A.b.io, "Secret:/data/*"]\nlints: {style: warn}')
    for path in [*ROOT.glob("generated/score/*.score.yaml"), *REFERENCE.glob("formats/**/score*.yaml")]:
        for value in yaml.safe_load_all(path.read_text()):
            save("score", json.dumps(value, default=str))
    for path in ROOT.glob("fixtures/templates/*.txt"):
        for line in path.read_text().splitlines():
            save("template", line)


def seed_engine() -> None:
    crds = {crd["spec"]["names"]["kind"]: crd for crd in map(load, ROOT.glob("generated/crds/*"))}
    for path in ROOT.glob("fixtures/valid/**/*.yaml"):
        save("yaml", path.read_text())
        save("yaml", path.read_text().replace("\n", "\r\n"))
        for value in yaml.safe_load_all(path.read_text()):
            save("yaml", yaml.safe_dump(value, default_flow_style=None, width=40))
            save("yaml", yaml.safe_dump(value, default_flow_style=True))
            if value and value.get("kind") in crds:
                add(crds[value["kind"]], value)
    recorded = {str(path.relative_to(PARITY)): load(path) for path in PARITY.glob("crds/*.json")}
    for case in cases("objects"):
        save("yaml", case["yaml"])
        if case["crd"] in recorded and case.get("stored"):
            add(recorded[case["crd"]], case["stored"] | {"metadata": {"name": "a"}})
    for case in cases("definitions"):
        add(case["definition"], case["definition"])


def load(path: Path) -> Any:
    return without({"description"}, yaml.safe_load(path.read_text()))


def cases(folder: str) -> Iterator[Any]:
    for path in PARITY.glob(f"{folder}/*.jsonl"):
        yield from map(json.loads, path.read_bytes().splitlines())


def add(crd: Any, value: Any) -> None:
    save("definition", json.dumps([crd, value], default=str))
    for version in crd.get("spec", {}).get("versions") or []:
        walk((version.get("schema") or {}).get("openAPIV3Schema"), value)


def walk(schema: Any, value: Any) -> None:
    if not isinstance(schema, dict):
        return
    for rule in schema.get("x-kubernetes-validations") or []:
        bare = without({"x-kubernetes-validations"}, schema)
        for source in filter(None, [rule.get("rule"), rule.get("messageExpression")]):
            save("cel", json.dumps([source, bare, value], default=str))
    if "pattern" in schema:
        save("go", f"{schema['pattern']}\n{value}")
    if isinstance(value, str):
        save("go", value)
    for name, child in (schema.get("properties") or {}).items():
        if not isinstance(value, dict) or name in value:
            walk(child, value[name] if isinstance(value, dict) else None)
    walk(schema.get("items"), value[0] if value and isinstance(value, list) else None)


def without(keys: set[str], value: Any) -> Any:
    if not isinstance(value, dict):
        return [without(keys, item) for item in value] if isinstance(value, list) else value
    return {key: without(keys, child) for key, child in value.items() if key not in keys}


def save(target: str, text: str) -> None:
    data = text.encode(errors="replace")
    if len(data) <= LARGEST_SEED:
        folder = ROOT / "fuzz/corpus" / target
        folder.mkdir(parents=True, exist_ok=True)
        (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


if __name__ == "__main__":
    main()
