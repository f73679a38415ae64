"""A Griffe extension that prepares our docstrings for the API reference.

Griffe's parser of Sphinx's style knows no doctests, and would run one into the last `:param:`.
"""

import re

import griffe

DOCTEST = re.compile(r"^>>> .*(?:\n.+)*\n*", re.MULTILINE)
PARAM = re.compile(r"^:param (\w+):.*(?:\n +.+)*", re.MULTILINE)
SEE_BASES = re.compile(r"\n+See .* for the other parameters\.")


class Docstrings(griffe.Extension):
    """Shows doctests as examples, defaults as values, and inherited parameters in each class."""

    def on_package(self, *, pkg, **_):
        for member in walk(pkg):
            if member.is_function:
                for parameter in member.parameters:
                    parameter.default = value_of(parameter.default, pkg)
        for name in ("learners", "scenarios"):
            publish(pkg[name])
        documented = [member for member in walk(pkg) if member.docstring]
        examples = [DOCTEST.findall(member.docstring.value) for member in documented]
        for member in documented:
            member.docstring.value = DOCTEST.sub("", member.docstring.value).rstrip()
        for member, blocks in zip(documented, examples, strict=True):
            if member.is_class:
                inherit_parameters(member)
            if blocks:
                code = (griffe.DocstringSectionKind.examples, "".join(blocks).rstrip())
                member.docstring.parsed.append(griffe.DocstringSectionExamples([code]))


def publish(package):
    """A package's page has its own introduction, and all that the package re-exports.

    Griffe cannot read an `__all__` that is computed from a stub.
    """
    package.docstring = None
    if not package.exports:
        for member in package.members.values():
            if member.is_alias and member.target_path.startswith(f"{package.path}."):
                member.public = True


def walk(parent):
    for member in parent.members.values():
        if not member.is_alias:
            yield member
            yield from walk(member)


def value_of(default, pkg):
    """A default that names one of our constants, as that constant's value."""
    if not isinstance(default, griffe.ExprName | griffe.ExprAttribute):
        return default
    try:
        constant = pkg.modules_collection[default.canonical_path]
        return value_of(constant.value, pkg) if constant.is_attribute else default
    except (KeyError, griffe.AliasResolutionError):
        return default


def inherit_parameters(cls):
    cls.docstring.value = SEE_BASES.sub("", cls.docstring.value)
    for base in cls.mro():
        described = PARAM.findall(cls.docstring.value)
        for match in PARAM.finditer(base.docstring.value if base.docstring else ""):
            if match[1] in cls.parameters and match[1] not in described:
                cls.docstring.value += "\n" + match[0]
