"""The public names and the command line as JSON, and the changes to them that break a program.

What is frozen is only the part of this that a release's manual shows: see freeze_release.py.
"""

import dis
import inspect
import re

import wekacs
from tests.released.support import command

_POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")
_OPERATORS = ("__len__", "__eq__", "__hash__", "__call__", "__iter__", "__getitem__")


def public_names():
    return {
        f"{prefix}.{name}": describe(getattr(module, name))
        for prefix, module in (("wekacs", wekacs), ("wekacs.analysis", wekacs.analysis))
        for name in module.__all__
    }


def describe(value):
    if not inspect.isclass(value):
        return {"parameters": _parameters(value)}
    if issubclass(value, BaseException):
        bases = [base.__name__ for base in value.__mro__[1:-1]]
        own = inspect.isfunction(value.__init__)
        return {"bases": bases, **({"parameters": _parameters(value)} if own else {})}
    names = [name for name in dir(value) if not name.startswith("_")]
    names += _set_by_init(value)
    names += [name for name in _OPERATORS if _is_ours(inspect.getattr_static(value, name, None))]
    return {"parameters": _parameters(value), "members": {n: _member(value, n) for n in names}}


def _set_by_init(owner):
    """An attribute may move between a class and its instances."""
    steps = dis.get_instructions(owner.__init__) if _is_ours(owner.__init__) else ()
    names = [step.argval for step in steps if step.opname == "STORE_ATTR"]
    return [name for name in names if not name.startswith("_")]


def _is_ours(function):
    return inspect.isfunction(function) and not function.__module__.startswith("sklearn")


def _member(owner, name):
    found = inspect.getattr_static(owner, name, None)
    if isinstance(found, classmethod | staticmethod):
        return {"kind": "class method", "parameters": _parameters(getattr(owner, name))}
    if _is_ours(found):
        return {"kind": "method", "parameters": _parameters(found)[1:]}
    # The signatures of scikit-learn's own methods change with its version.
    return {"kind": "method" if callable(getattr(owner, name, None)) else "attribute"}


def _parameters(function):
    return [
        {"name": each.name, "kind": each.kind.name}
        | ({} if each.default is each.empty else {"default": repr(each.default)})
        for each in inspect.signature(function).parameters.values()
    ]


def breaks(old, new):
    """Why a program written for `old`, as `describe` gave it, may not work with `new`."""
    if new is None:
        return ["is gone"]
    found = [f"is no {base}" for base in old.get("bases", ()) if base not in new.get("bases", ())]
    if old.get("kind") != new.get("kind"):
        found.append(f"is no {old.get('kind')}")
    if "parameters" in old:
        found += _signature_breaks(old["parameters"], new.get("parameters", []))
    for name, member in old.get("members", {}).items():
        found += [f"{name} {why}" for why in breaks(member, new.get("members", {}).get(name))]
    return found


def _signature_breaks(old, new):
    """A frozen POSITIONAL_ONLY parameter may have any name, and a PASSED_ON one may go to **."""
    found, by_name = [], {each["name"]: each for each in new}
    kinds = [each["kind"] for each in new]
    known = set()
    for place, was in enumerate(old):
        name, now = was["name"], by_name.get(was["name"])
        if was["kind"] == "POSITIONAL_ONLY":
            now = new[place] if place < len(new) and kinds[place] in _POSITIONAL else None
        if was["kind"].startswith("VAR_"):
            if was["kind"] not in kinds:
                found.append(f"lost *{name}")
        elif was["kind"] == "PASSED_ON":
            if now is None and "VAR_KEYWORD" not in kinds:
                found.append(f"lost {name}")
        elif now is None:
            found.append(f"lost {name}")
        elif now["kind"] not in (was["kind"], "POSITIONAL_OR_KEYWORD"):
            found.append(f"made {name} {now['kind']}")
        elif was["kind"] in _POSITIONAL and new.index(now) != place:
            found.append(f"moved {name}")
        elif "default" in was and now.get("default") != was["default"]:
            found.append(f"changed the default of {name}")
        known.add((now or was)["name"])
    return found + [
        f"requires {each['name']}"
        for each in new
        if each["name"] not in known and "default" not in each and "VAR_" not in each["kind"]
    ]


def commands(line="wekacs"):
    """This command and all below it, as their --help describes them."""
    text = command(f"{line} --help")
    below = [f"{line} {entry.split()[0]}" for entry in _entries(text, "Commands")]
    usage = text.partition("\n\n")[0].partition("[OPTIONS]")[2].split()
    arguments = [
        {"name": re.sub(r"\W", "", word), "required": word[0] != "[", "many": "..." in word}
        for word in ([] if below else usage)
    ]
    flags = {}
    for entry in _entries(text, "Options"):
        spelling = re.split(r"\s{2,}", entry)[0]
        default = re.search(r"\[default: (.*?)[];]", " ".join(entry.split()))
        # `--a, --b / --no-a` is two names for one flag, and its opposite.
        for side in spelling.split(" / "):
            words = side.replace(",", " ").split()
            names = [word for word in words if word.startswith("-")]
            for name in names:
                flags[name] = {
                    "names": names,
                    "takes_value": words != names,
                    "required": "required]" in entry,
                    "default": default and default[1],
                }
    found = {line: {"arguments": arguments, "flags": flags}}
    for each in below:
        found |= commands(each)
    return found


def _entries(text, heading):
    section = text.partition(f"\n{heading}:\n")[2].partition("\n\n")[0]
    return [entry.strip() for entry in re.split(r"\n(?=  \S)", section) if entry.strip()]


def command_breaks(old, new):
    """Why a shell line written for `old`, as `commands` gave it, may not work with `new`."""
    if new is None:
        return ["is gone"]
    found = []
    for place, was in enumerate(old["arguments"]):
        now = new["arguments"][place] if place < len(new["arguments"]) else {"name": None}
        if (
            now["name"] != was["name"]
            or now["required"] > was["required"]
            or now["many"] < was["many"]
        ):
            found.append(f"changed {was['name']}")
    added = new["arguments"][len(old["arguments"]) :]
    found += [f"requires {each['name']}" for each in added if each["required"]]
    for name, was in old["flags"].items():
        now = new["flags"].get(name)
        if now is None:
            found.append(f"lost {name}")
        elif now["takes_value"] != was["takes_value"] or set(was["names"]) - set(now["names"]):
            found.append(f"changed {name}")
        elif was["default"] not in (None, now["default"]):
            found.append(f"changed the default of {name}")
    return found + [
        f"requires {name}"
        for name, now in new["flags"].items()
        if now["required"] and not old["flags"].get(name, {}).get("required")
    ]
