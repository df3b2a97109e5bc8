"""The neighbours' hash table against a dict."""

import random
import subprocess
from pathlib import Path

from support.compiler import compile_program


def test_it_holds_what_a_dict_holds(tmp_path_factory):
    program = compile_program(tmp_path_factory, "flat_map", [Path(__file__).with_name("flat_map.cc")])
    generator, model, commands, expected = random.Random(1), {}, "", []
    keys = [*range(40), *(generator.getrandbits(49) for _ in range(60))]
    for command in generator.choices(["set", "erase", "below", "clear"], [200, 80, 3, 1], k=3000):
        key, value = generator.choice(keys), generator.randrange(100)
        commands += f"{command} {key} {value}\n"
        if command == "set":
            model[key] = value
        elif command == "erase":
            model.pop(key, None)
        else:
            model = {k: v for k, v in model.items() if command == "below" and v >= value}
        expected.append({f"{k}:{v}" for k, v in model.items()})
    printed = subprocess.run(program, input=commands, text=True, capture_output=True, check=True).stdout
    assert [set(line.split()) for line in printed.splitlines()] == expected
