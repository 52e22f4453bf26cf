"""Amounts are spelt here from their value, with no word list or pattern of the reader's."""

from decimal import Decimal

from hypothesis import strategies as st

from teliti_agent.accounting.amounts import find_numbers, parse_amount

ANGKA = ["", "satu", "dua", "tiga", "empat", "lima", "enam", "tujuh", "delapan", "sembilan"]
UNITS = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
TEENS = [
    "ten",
    "eleven",
    "twelve",
    *(f"{stem}teen" for stem in ("thir", "four", "fif", "six", "seven", "eigh", "nine")),
]
TENS = ["", "", *(f"{stem}ty" for stem in ("twen", "thir", "for", "fif", "six", "seven", "eigh", "nine"))]
SCALES = {"id": ["", "ribu", "juta", "miliar", "triliun"], "en": ["", "thousand", "million", "billion", "trillion"]}
SHORT = {
    "id": [[], ["ribu", "rb", "k"], ["juta", "jt"], ["miliar", "milyar"], ["triliun"]],
    "en": [[], ["thousand", "k"], ["million", "mn"], ["billion", "bn"], ["trillion"]],
}
SENTENCES = {
    "id": [
        "{}",
        "Buat invoice {} untuk PT Maju",
        "hitung PPN dari {}.",
        "nilainya {}, sudah termasuk PPN",
        "sewa ({})",
    ],
    "en": ["{}", "Invoice PT Maju {} for consulting", "What is the VAT on {}?", "Total:\n{}\nThanks", 'it says "{}"'],
}
LANGUAGES = st.sampled_from(["id", "en"])
# Round amounts are the common ones, and their empty groups are the hard ones.
GROUPS = st.lists(st.integers(0, 999) | st.sampled_from([0, 0, 1, 10, 11, 100, 500]), min_size=1, max_size=5)
WHOLE = GROUPS.map(lambda groups: sum(group * 1000**power for power, group in enumerate(groups))).filter(bool)


def ratusan(number, gap):
    def counted(digit, unit):
        return f"se{unit}" if digit == 1 else f"{ANGKA[digit]}{gap}{unit}" * bool(digit)

    hundreds, tens, units = map(int, f"{number:03}")
    rest = [counted(units, "belas")] if tens == 1 and units else [counted(tens, "puluh"), ANGKA[units]]
    return " ".join(filter(None, [counted(hundreds, "ratus"), *rest]))


def hundreds_of(number, hyphen, link):
    hundreds, tens, units = map(int, f"{number:03}")
    rest = TEENS[units] if tens == 1 else hyphen.join(filter(None, [TENS[tens], UNITS[units]]))
    return link.join(filter(None, [f"{UNITS[hundreds]} hundred" * bool(hundreds), rest]))


def groups_of(value):
    return [(power, group) for power in range(4, -1, -1) if (group := value // 1000**power % 1000)]


@st.composite
def in_words(draw, language):
    value, parts = draw(WHOLE), []
    gap, hyphen, link = (draw(st.sampled_from(ways)) for ways in ([" ", ""], ["-", " "], [" ", " and "]))
    for power, group in groups_of(value):
        if language == "id" and group == 1 and (power == 1 or (power in (2, 3) and draw(st.booleans()))):
            parts.append(f"se{SCALES['id'][power]}")
        else:
            count = ratusan(group, gap) if language == "id" else hundreds_of(group, hyphen, link)
            parts.append(f"{count} {SCALES[language][power]}".strip())
    return draw(st.sampled_from([" ", ", "] if language == "en" else [" "])).join(parts), Decimal(value)


@st.composite
def in_figures(draw, language):
    whole, cents = draw(WHOLE), draw(st.none() | st.integers(0, 99))
    separator, mark = draw(st.sampled_from([(".", ","), (",", "."), ("", ","), ("", ".")]))
    ending = draw(st.sampled_from(["", f"{mark}-"])) if cents is None else f"{mark}{cents:02}"
    return f"{whole:,}".replace(",", separator) + ending, whole + Decimal(cents or 0) / 100


@st.composite
def with_a_scale(draw, language):
    power, count = draw(st.integers(1, 4)), Decimal(draw(st.integers(1, 99_999))) / 100
    figure = f"{count:f}".replace(".", draw(st.sampled_from(",.")))
    return figure + draw(st.sampled_from(["", " "])) + draw(
        st.sampled_from(SHORT[language][power])
    ), count * 1000**power


@st.composite
def in_falling_parts(draw, language):
    value, gap = draw(WHOLE.filter(lambda value: value < 1000**4)) * 1000, draw(st.sampled_from(["", " "]))
    parts = [f"{group}{gap}{draw(st.sampled_from(SHORT[language][power]))}" for power, group in groups_of(value)]
    return " ".join(parts), Decimal(value)


@st.composite
def amounts(draw):
    language = draw(LANGUAGES)
    text, value = draw(st.one_of(way(language) for way in (in_words, in_figures, with_a_scale, in_falling_parts)))
    prefixes = [("Rp{}", "IDR"), ("Rp {}", "IDR"), ("Rp. {}", "IDR"), ("IDR {}", "IDR"), ("US${}", "USD")]
    frames = [("{}", None), ("{} rupiah", "IDR"), ("{} USD", "USD"), *prefixes * text[0].isdigit()]
    frame, currency = draw(st.sampled_from(frames))
    case = draw(st.sampled_from([str, str.upper, str.lower, str.title]))
    space = draw(st.sampled_from([" ", " ", "\N{NO-BREAK SPACE}"])) if text[0].isdigit() else " "
    return case(frame.format(text)).replace(" ", space), value, currency, language


def may_be_said_short(text, value):
    """People say both "dua juta lima ratus" and "dua juta lima" for 2.500.000, so those have to be asked about."""
    thousands, units = divmod(value, 1000)
    return bool(not any(map(str.isdigit, text)) and thousands and units and (units < 10 or not thousands % 1000))


def test_an_amount_reads_back_from_within_a_sentence(for_all):
    @for_all(st.tuples(amounts(), st.integers(0, 4)), quick=150, full=3000)
    def holds(example):
        (text, value, currency, language), sentence = example
        (found,) = find_numbers(SENTENCES[language][sentence].format(text), language)
        assert (found.text, found.currency, found.rough, found.percent) == (text, currency, False, False)
        assert value in found.readings
        assert len(found.readings) == 1 + may_be_said_short(text, value)
        assert parse_amount(text, language) == (value if len(found.readings) == 1 else None)


def test_two_amounts_stay_two(for_all):
    @for_all(st.tuples(amounts(), amounts(), st.sampled_from([" dan ", " + ", "; ", ", ongkir ", "\n"])), 50, 1000)
    def holds(example):
        first, second, between = example
        found = find_numbers(f"{first[0]}{between}{second[0]}", "id")
        assert [(number.text, number.readings[0]) for number in found] == [first[:2], second[:2]]
