"""Equal labels get one number and others never do, on any thread."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from regcli import arrow
from regcli.reading.cells.buffers import Cells
from regcli.reading.cells.numbering import PairNumbers, TextNumbers

LABEL = st.builds(str.__add__, st.text("a\0é", max_size=3), st.integers(0, 70).map(lambda size: "a" * size))


@given(st.lists(st.lists(LABEL, min_size=1, max_size=20), min_size=1, max_size=4))
def test_texts(batches):
    numbering = TextNumbers()
    numbers = [number for each in batches for number in numbering.of(Cells.from_arrow(arrow.text(each)))]
    labels = [label for each in batches for label in each]
    assert len(set(zip(labels, numbers))) == len(set(labels)) == len(set(numbers))


def test_pairs_on_several_threads():
    batches, numbering = np.random.default_rng(0).integers(-150, 150, size=(40, 2, 3000)), PairNumbers()
    with ThreadPoolExecutor(4) as pool:
        numbers = np.concatenate(list(pool.map(lambda batch: numbering.of(*batch), batches)))
    pairs = np.concatenate(batches, axis=1)
    assert np.array_equal(np.array(numbering.pairs)[:, numbers], pairs)
    assert numbering.count == len(set(zip(*pairs.tolist())))
