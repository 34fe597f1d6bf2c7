"""What programs and scripts rely on is listed in interface.txt, one promise in each line."""

import argparse
import dataclasses
import inspect
import re
from pathlib import Path

import pytest

import ontotrans
from ontotrans.cli.parser import build_parser

PROMISED = Path(__file__).with_name("interface.txt").read_text("utf-8").splitlines()
# As that release had it. Its checksum is pinned, so it cannot be edited to let a break through.
RELEASED = Path(__file__).with_name("interface-1bac001.txt").read_text("utf-8").splitlines()


def test_nothing_that_was_promised_is_gone_or_changed():
    gone = broken(PROMISED, interface())
    assert not gone, "This breaks users' programs or scripts:\n" + "\n".join(sorted(gone))


def test_every_promise_of_release_1bac001_is_kept():
    assert not broken(RELEASED, interface())


@pytest.mark.parametrize(
    ("promise", "now", "is_kept"),
    [
        ("ontotrans check argument 1 VALUE", "ontotrans check argument 1 VALUE...", True),
        ("ontotrans check argument 1 VALUE", "ontotrans check argument 1 [VALUE...]", True),
        ("ontotrans rate argument 1 VALUE...", "ontotrans rate argument 1 VALUE", False),
        ("ontotrans rate argument 1 [VALUE]", "ontotrans rate argument 1 VALUE...", False),
        # It would swallow the positional argument that follows it in a script.
        ("ontotrans check --to VALUE", "ontotrans check --to VALUE...", False),
    ],
)
def test_only_a_positional_may_come_to_take_more_values(promise, now, is_kept):
    assert broken([promise], [now]) == ([] if is_kept else [promise])


def test_all_that_is_public_is_promised():
    new = [line for line in interface() if line not in PROMISED]
    assert not new, "If this is to last, add it to interface.txt:\n" + "\n".join(new)


def broken(promises, lines):
    wider = {
        "VALUE": ["VALUE...", "[VALUE]", "[VALUE...]"],
        "VALUE...": ["[VALUE...]"],
        "[VALUE]": ["[VALUE...]"],
    }

    def forms(promise):
        yield promise
        if match := re.fullmatch(r"(.* argument \d+ )(\S+)(.*)", promise):
            yield from (match[1] + values + match[3] for values in wider.get(match[2], ()))

    present = set(lines)
    return [promise for promise in promises if present.isdisjoint(forms(promise))]


def interface():
    for name in ontotrans.__all__:
        yield from described(f"ontotrans.{name}", getattr(ontotrans, name))
    yield from arguments(build_parser())


def described(name, thing):
    if inspect.isfunction(thing):
        yield from parameters(name, thing)
        return
    yield f"class {name}({thing.__base__.__name__})"
    if dataclasses.is_dataclass(thing):
        yield from (f"{name}.{field.name}" for field in dataclasses.fields(thing))
        return
    for member, value in vars(thing).items():
        if isinstance(value, property) and not member.startswith("_"):
            yield f"{name}.{member}"
        elif inspect.isfunction(value) and (member == "__init__" or not member.startswith("_")):
            yield from parameters(f"{name}.{member}", value)


def parameters(name, function):
    yield f"def {name}"
    own = (each for each in inspect.signature(function).parameters.values() if each.name != "self")
    for number, each in enumerate(own, 1):
        place = "keyword" if each.kind is each.KEYWORD_ONLY else number
        yield f"{name}: {place} {each.replace(annotation=each.empty)}"


def arguments(parser):
    yield parser.prog
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command in action.choices.values():
                yield from arguments(command)
        elif not isinstance(action, argparse._HelpAction):
            yield from argument(parser, action)


def argument(parser, action):
    positional = [each for each in parser._actions if not each.option_strings]
    words = [
        {0: "", None: "VALUE", "?": "[VALUE]", "*": "[VALUE...]", "+": "VALUE..."}[action.nargs]
    ]
    if isinstance(action, argparse._AppendAction | argparse._ExtendAction):
        words.append("repeatable")
    if action.required and action.option_strings:
        words.append("required")
    if action.default not in (None, [], argparse.SUPPRESS) and action.nargs != 0:
        words.append(f"default {action.default}")
    for name in action.option_strings or [f"argument {positional.index(action) + 1}"]:
        yield " ".join(filter(None, [parser.prog, name, *words]))
        yield from (f"{parser.prog} {name} takes {choice}" for choice in action.choices or ())
