import itertools
import re
from collections import OrderedDict

from java.util import TreeMap


def squares():
    # type: () -> Iterator[int]
    for number in itertools.count(1):
        yield number * number


print(list(itertools.islice(squares(), 10)), 2**100)
print(re.sub(r"(\w+)@(\w+)", r"\2 at \1", "left@right"), OrderedDict.fromkeys("banana").keys())
print(TreeMap({"b": 2, "a": 1}))
try:
    [][0]
except IndexError as error:
    print(error)
