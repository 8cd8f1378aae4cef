import pytest

from constitution_hook.text.escapes import readings


@pytest.mark.parametrize("strays", [0, 1, 19, 20, 21, 100])
@pytest.mark.parametrize(
    ("stray", "written", "meant"),
    [
        ("& ", "&#90;indra", "Zindra"),
        ("& ", "Caf&eacute", "Café"),
        ("5% ", "%5Aindra", "Zindra"),
        ("\\ ", "\\u005aindra", "Zindra"),
        ("x ", "www.xn--mller-kva", "müller"),
        ("; ", "data:text/plain;base64,WmluZHJh", "Zindra"),
    ],
)
def test_an_escape_is_undone_after_any_number_of_signs_that_begin_none(strays, stray, written, meant):
    assert any(meant in reading.text for reading in readings(stray * strays + written, "plain"))
