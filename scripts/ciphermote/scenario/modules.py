"""The modules of one run's network, and the value that each parameter takes there."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ciphermote.errors import UserError
from ciphermote.scenario.expressions import evaluate, in_unit, no_scope, show
from ciphermote.scenario.ini import Entry
from ciphermote.scenario.ned import Assignment, NedType, Submodule, split_default
from ciphermote.scenario.patterns import is_option, matcher, split_key
from ciphermote.scenario.runs import Run
from ciphermote.scenario.syntax import ExpressionError, Node, NotConstantError, Quantity, Value
from ciphermote.scenario.types import OUR_NED, NedTypes, network_entry, our_types, study_ned_folders

SHAPES = ("grid", "line", "random", "star")  # the layouts that are no file


class SimulatorOnlyError(UserError):
    """A parameter whose value only the simulator can give, such as a random one."""


@dataclass
class _Shared:
    run: Run
    types: NedTypes
    by_name: dict[str, list[Entry]] = field(default_factory=dict)
    used: set[Entry] = field(default_factory=set)
    own: dict[NedType | None, dict[str, list[Assignment]]] = field(default_factory=dict)
    routers: frozenset[int] | None = None

    def lookup(self, path: str, name: str) -> Entry | None:
        if name not in self.by_name:
            self.by_name[name] = [
                entry
                for entry in self.run.entries
                if not is_option(entry.key)
                and ("**" in (last := split_key(entry.key)[1]) or matcher(last)(name))
            ]
        return next((entry for entry in self.by_name[name] if matcher(entry.key)(f"{path}.{name}")), None)


def network_of(run: Run, types: NedTypes | None = None) -> "Module":
    """The run's top module. By default it knows our NED types and the study's, not INET's."""
    if types is None:
        folders = study_ned_folders(run)
        types = NedTypes([OUR_NED, *folders]) if folders else our_types()
    entry = network_entry(run)
    name = entry.value.strip('"')
    found = sorted(types.named(name), key=lambda each: each.name != name)
    if not found:
        networks = [each.name for each in types.all() if each.kind == "network"]
        close = difflib.get_close_matches(name, networks, n=1)
        raise entry.error(f"no NED file declares {name}." + (f" Did you mean {close[0]}?" if close else ""))
    return Module(_Shared(run, types), found[0], name.rpartition(".")[2], None, None, None)


@dataclass(eq=False)
class Module:
    _shared: _Shared
    type: NedType | None
    """None where the type belongs to a framework whose NED files are not loaded."""
    name: str
    index: int | None
    parent: "Module | None"
    _slot: Submodule | None
    _values: dict[str, Value | None] = field(default_factory=dict)
    _children: dict[str, list["Module"]] = field(default_factory=dict)

    @cached_property
    def path(self) -> str:
        name = self.name if self.index is None else f"{self.name}[{self.index}]"
        return f"{self.parent.path}.{name}" if self.parent else name

    def __getitem__(self, name: str) -> Any:
        """A parameter as bool, int, float or str; a number is in the unit that NED declares."""
        value = self.value(name)
        return value.number if isinstance(value, Quantity) else value

    def number(self, name: str, unit: str) -> float:
        return in_unit(self.value(name), unit)

    def text(self, name: str) -> str:
        """A parameter's value as an .ini file would give it."""
        return show(self.value(name), digits=15)

    @property
    def fixed_type(self) -> str | None:
        """The name of the module's type, unless a `typename` chooses it."""
        if self._slot and self._slot.typename is not None:
            return None
        return self.type.name if self.type else self._slot.type if self._slot else None

    def parameters(self) -> list[str]:
        return [name for name, found in self._own.items() if found[0].type]

    def origin(self, name: str) -> Entry | None:
        """The .ini entry that sets this parameter here, if one does. Its folder anchors relative paths."""
        return self._source(name)[2]

    def submodules(self, name: str) -> list["Module"]:
        """The elements of a vector; for a single submodule, it or nothing."""
        if name not in self._children:
            owner, slot = next((each, s) for each in self._lineage for s in each.submodules if s.name == name)
            exists = slot.condition is None or "typename" in slot.condition or self._evaluate(slot.condition)
            indices = [None] if slot.size is None else range(int(in_unit(self._evaluate(slot.size), "")))
            children = [Module(self._shared, None, name, index, self, slot) for index in indices if exists]
            self._children[name] = [child for child in children if child._find_type(owner)]
        return self._children[name]

    def submodule_names(self) -> list[str]:
        return [slot.name for each in self._lineage for slot in each.submodules]

    def routers(self) -> frozenset[int]:
        """Of a network: the sensors that its layout's file calls routers, by their index."""
        if self._shared.routers is None:
            laid_out = {"layout", "numSinks", "numSensors"} <= set(self.parameters())
            self._shared.routers = frozenset()
            if laid_out and self["layout"] not in SHAPES:
                # The estimator's package imports this one, and takes a second to load.
                from ciphermote.estimate.layout import routers_of

                folder = self._shared.run.ini.parent
                self._shared.routers = routers_of(
                    self["layout"], folder, self["numSinks"], self["numSensors"]
                )
        return self._shared.routers

    def unread_entries(self) -> list[Entry]:
        """The run's parameter entries that no value read so far, in any module, came from."""
        entries = self._shared.run.entries
        return [entry for entry in entries if not is_option(entry.key) and entry not in self._shared.used]

    @property
    def _lineage(self) -> list[NedType]:
        return self._shared.types.lineage(self.type)[0] if self.type else []

    @property
    def _own(self) -> dict[str, list[Assignment]]:
        if self.type not in self._shared.own:
            own = self._shared.own[self.type] = {}
            for assignment in (each for ned_type in self._lineage for each in ned_type.assignments):
                own.setdefault("." if "." in assignment.name else assignment.name, []).append(assignment)
        return self._shared.own[self.type]

    def _find_type(self, owner: NedType) -> bool:
        assert self._slot
        types = self._shared.types
        if self._slot.typename is None:
            self.type = types.resolve(self._slot.type, owner)
            return True
        name = str(self.value("typename"))
        candidates = [each for each in types.implementations(self._slot.type) if each in types.named(name)]
        self.type = candidates[0] if candidates else None
        return bool(name)

    def _assignments(self, name: str) -> Iterator[tuple[str | None, bool, "Module"]]:
        """NED's values for a parameter, innermost first: text, whether a default, and whose names it uses."""
        if name == "typename":
            if self._slot and self._slot.typename and self.parent:
                yield *split_default(self._slot.typename), self.parent
        else:
            yield from ((each.value, each.is_default, self) for each in self._own.get(name, []))
        module, path = self, name
        while True:
            patterns = module._own.get(".", []) if module is not self else []
            yield from ((a.value, a.is_default, module) for a in patterns if matcher(a.name)(path))
            if not (module.parent and module._slot):
                return
            patterns = [each for each in module._slot.assignments if matcher(each.name)(path)]
            yield from ((each.value, each.is_default, module) for each in patterns)
            module, path = module.parent, f"{module.path.rpartition('.')[2]}.{path}"

    def _source(self, name: str) -> tuple[str | None, "Module", Entry | None]:
        default: tuple[str | None, Module] = None, self
        for text, is_default, scope in self._assignments(name):
            if text is not None and not is_default:
                return *(default if text == "default" else (text, scope)), None
            default = default if text is None else (text, scope)
        entry = self._shared.lookup(self.path, name)
        if entry:
            self._shared.used.add(entry)
        return (entry.value, self, entry) if entry and entry.value != "default" else (*default, None)

    def value(self, name: str) -> Value:
        if (known := self._values.get(name)) is not None:
            return known
        if name != "typename" and name not in self._own:
            raise KeyError(f"{self.path} has no parameter {name}")
        text, scope, entry = self._source(name)
        where = f"{entry.where}: {entry.key} = {entry.value}" if entry else f"{self.path}.{name}"
        if text is None or name in self._values:
            raise UserError(f"{where}: it {'has no value' if text is None else 'depends on itself'}.")
        self._values[name] = None
        try:
            value = evaluate(text, scope._reference)
            self._values[name] = value = value if name == "typename" else _typed(value, self._own[name][0])
        except ExpressionError as error:
            kind = SimulatorOnlyError if isinstance(error, NotConstantError) else UserError
            raise kind(f"{where}: {error}.") from error
        finally:
            if self._values[name] is None:
                del self._values[name]
        return value

    def _evaluate(self, text: str) -> Value:
        try:
            return evaluate(text, self._reference)
        except ExpressionError as error:
            raise SimulatorOnlyError(f"{self.path}: {text}: {error}.") from error

    def _reference(self, node: Node) -> Value:
        """The value of a name in an expression whose `this` is this module."""
        name = str(node.value)
        if name in ("index", "parentIndex", "ancestorIndex"):
            module: Module | None = self
            levels = evaluate(node.operands[0]) if node.operands else int(name == "parentIndex")
            for _ in range(int(in_unit(levels, ""))):
                module = module and module.parent
            return (module and module.index) or 0
        if node.kind == "call" and name == "layoutPower":
            is_router = self.name == "sensor" and self.parent and self.index in self.parent.routers()
            return "mains" if is_router else "battery"
        if node.kind == "call" and name in ("sizeof", "exists") and len(node.operands) == 1:
            count = len(self._modules(node.operands[0]))
            return count if name == "sizeof" else count > 0
        owner = self._modules(node.operands[0])[0] if node.kind == "member" else self
        if node.kind != "call" and name in owner._own:
            return owner.value(name)
        if node.kind != "call" and not (owner.type and self._shared.types.lineage(owner.type)[1]):
            raise NotConstantError(f"{name} is not a parameter of ours; text needs quotes")
        return no_scope(node)

    def _modules(self, node: Node) -> list["Module"]:
        if node.kind == "index":
            index = evaluate(node.operands[1], self._reference)
            return [self._modules(node.operands[0])[int(in_unit(index, ""))]]
        owner = self._modules(node.operands[0])[0] if node.kind == "member" else self
        if node.value == "this":
            return [self]
        if node.value == "parent" and (parent := owner.parent):
            return [parent]
        if node.value not in owner.submodule_names():
            raise NotConstantError(f"{owner.path} has no submodule {node.value}")
        return owner.submodules(str(node.value))


def _typed(value: Value, declaration: Assignment) -> Value:
    if declaration.type in ("int", "double"):
        number = in_unit(value, declaration.unit)
        if declaration.type == "int" and not float(number).is_integer():
            raise ExpressionError(f"expected a whole number, found {show(value)}")
        number = int(number) if declaration.type == "int" else float(number)
        return Quantity(number, declaration.unit) if declaration.unit else number
    if declaration.type in ("bool", "string") and type(value) is not (
        bool if declaration.type == "bool" else str
    ):
        wanted = "true or false" if declaration.type == "bool" else "text in quotes"
        raise ExpressionError(f"expected {wanted}, found {show(value)}")
    return value
