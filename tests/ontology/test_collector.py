import gc

import pytest

from ontotrans import InputError
from ontotrans.ontology.collector import collection_paused
from ontotrans.ontology.destination import Destination
from ontotrans.ontology.document import Reading
from ontotrans.ontology.opening import open_document


def test_collection_goes_on_after_a_file_is_refused(write):
    frozen = gc.get_freeze_count()
    with pytest.raises(InputError):
        open_document(write("in.ttl", "@prefix"), Reading(), Destination())
    assert gc.isenabled()
    assert gc.get_freeze_count() <= frozen


def test_what_the_caller_has_frozen_stays_frozen():
    gc.freeze()
    try:
        with collection_paused():
            assert not gc.isenabled()
        assert gc.get_freeze_count()
    finally:
        gc.unfreeze()
