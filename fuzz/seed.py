"""Fills fuzz/corpus from the fixtures, the generated CRDs and any reference data."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

ROOT: Path = Path(__file__).resolve().parent.parent
PARITY: Path = Path(os.environ.get("KINDSMITH_REFERENCE", ROOT.parent / "shared")) / "parity"
LARGEST_SEED: int = 8000


def main() -> None:
    crds = {crd["spec"]["names"]["kind"]: crd for crd in map(load, ROOT.glob("generated/crds/*"))}
    for path in ROOT.glob("fixtures/valid/**/*.yaml"):
        save("yaml", path.read_text())
        for value in yaml.safe_load_all(path.read_text()):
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
