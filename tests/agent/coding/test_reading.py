"""From given marks to a spec. What the real tagger and model make of a request is in test_new.py."""

import pytest

from teliti_agent.llm.interface import Vote
from teliti_agent.questions import NeedsAnswer
from teliti_agent.rules import Refusal

TOPIC = "[keys|topic]: "
THREE = TOPIC + "[key code|f:char], [door name|f:char], [note|f:text], [lost|f:bool]. "


def fields(spec):
    return {field.name: field for field in spec.models[0].fields}


def test_names_and_labels_are_the_users_words(read_marked):
    spec = read_marked(
        "Modul [aset kantor|topic]: [tanggal belinya|f:date], [NPWP|f:char], [berat|f:float] ([kg|unit])"
    )
    assert (spec.name, spec.models[0].name, spec.title) == ("aset_kantor", "aset.kantor", "Aset Kantor")
    assert [field.label for field in fields(spec).values()] == ["Tanggal Beli", "NPWP", "Berat (kg)"]
    assert [field.source for field in fields(spec).values()] == ["tanggal belinya", "NPWP", "berat (kg)"]
    assert list(fields(spec)) == ["tanggal_beli", "npwp", "berat"]


def test_names_that_odoo_or_python_has_taken_are_avoided(read_marked):
    spec = read_marked(
        "[fleet|topic]: [active|f:bool], [ID|f:char], [class|f:char], [copy|f:int], [2nd|f:char], [名前|f:char]"
    )
    assert spec.name not in ("fleet", "")
    assert list(fields(spec)) == ["is_active", "custom_id", "field_class", "custom_copy", "field_2nd", "field"]
    assert list(fields(read_marked("[contacts|host:res.partner]: [phone|f:char]"))) == ["custom_phone"]


@pytest.mark.parametrize(
    ("more", "required"),
    [
        ("The [code|ref] is [mandatory|req].", ["key_code"]),
        ("[Code|ref] and [note|ref] are [required|req].", ["key_code", "note"]),
        ("[Required|req>]: [door|ref], [notes|ref].", ["door_name", "note"]),
        ("[All|all] [required|req].", ["key_code", "door_name", "note"]),
        ("[All|all] [required|req] except the [note|ref].", ["key_code", "door_name"]),
        ("[Code|ref] is [unique|uniq], [door|ref] [required|req].", ["door_name"]),
        ("[Code|ref] and [door|ref], [both|both] [required|req].", ["key_code", "door_name"]),
        ("No [colour|drop], even though it was [required|req] on paper.", []),
    ],
)
def test_what_is_said_later_reaches_its_field(read_marked, more, required):
    assert [name for name, field in fields(read_marked(THREE + more)).items() if field.required] == required


def test_a_field_that_is_taken_back_is_not_built(read_marked):
    assert list(fields(read_marked(THREE + "Forget the [note|drop]."))) == ["key_code", "door_name", "lost"]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[size|f:choice] [S|opt]/[s|opt]/[A+|opt]/[A|opt]", {"type": "choice", "keys": ["s", "a_plus", "a"]}),
        ("[blood|f:choice] [A+|opt], [A-|opt], [A|opt]", {"keys": ["a_plus", "a_minus", "a"]}),
        ("[lunas|f:choice] [ya|opt]/[tidak|opt]", {"type": "bool"}),
        ("[kind|f:choice]", {"type": "char"}),
        (
            "[holder|f:link] [from|type:link] [employees|to:hr.employee]",
            {"comodel": "hr.employee", "name": "holder_id"},
        ),
        ("[produk|f:link:product.product] dari [katalog Odoo|to:new]", {"comodel": "product.product"}),
        ("[item|f:link] of [products|to:product.template]", {"comodel": "product.product"}),
        ("[lingo|f:links] of [res.lang|to:res.partner]", {"comodel": "res.lang", "name": "lingo_ids"}),
        ("[day|f:date] default [hari ini|default]", {"default": "today"}),
        ("[fee|f:money] default [Rp 1.500.000|default]", {"default": 1500000}),
        ("[fee|f:money] default [50rb|default]", {"default": 50000}),
        ("[asal|f:link] dari [daftar permintaan maintenance|to:other]", {"comodel": "maintenance.request"}),
        ("[rate|f:float] default [2,5|default]", {"default": 2.5}),
        ("[ok|f:bool] default [not ticked|default]", {"default": False}),
        ("[state|f:choice] [New|opt]/[Done|opt] default [new|default]", {"default": "new"}),
    ],
)
def test_one_field(read_marked, marked, expected):
    (field,) = fields(read_marked(TOPIC + marked)).values()
    assert expected.items() <= (dict(field) | {"keys": [choice.key for choice in field.choices]}).items()


@pytest.mark.parametrize(
    ("marked", "named"),
    [
        (THREE + "[Mail me when one is lost|x:auto].", "Mail me when one is lost"),
        (TOPIC + "[owner|f:link] to [res.nobody|to:res.partner]", "res.nobody"),
        (TOPIC + "[photo|f:image] [unique|uniq]", "photo"),
        (TOPIC + "[agreed|f:bool] [must be ticked|req]", "must be ticked"),
        (TOPIC + "[code|f:char] under [Phone|after]", "Phone"),
        ("[contacts|host:res.partner] and [products|host:product.template]: [code|f:char]", "several forms"),
        ("[order lines|host:sale.order.line]: [code|f:char]", "sale.order.line"),
    ],
)
def test_what_cannot_be_built_is_named(read_marked, marked, named):
    with pytest.raises(Refusal, match=named):
        read_marked(marked)


@pytest.mark.parametrize(
    ("marked", "about"),
    [
        (TOPIC + "[kind|f:choice] as a [dropdown|type:choice]", "choices for “kind”"),
        (TOPIC + "[start date|f:date], [end date|f:date]. The [date|ref] is [required|req]", "Which field is “date”"),
        (TOPIC + "[weight|f:float] default [1.250|default]", "1.250"),
        (TOPIC + "[code|f:char] [unique|uniq]. The [code|ref] does not need that after all", "still hold"),
        ("add [code|f:char], [price|f:money]", "keep records of"),
        ("[contacts|host:res.partner]: [code|f:char] under [Shoe Size|after]", "Shoe Size"),
        ("[contacts|host:res.partner]: [code|f:char] in the [Gardening|tab] tab", "Gardening"),
    ],
)
def test_what_is_unclear_is_a_question(read_marked, marked, about):
    with pytest.raises(NeedsAnswer, match=about):
        read_marked(marked)


def test_a_link_to_a_list_that_odoo_lacks_gets_a_model_of_its_own(read_marked):
    spec = read_marked(
        TOPIC + "[kind|f:link] from [a list|to:new], [days|f:links] [any of|type:links] [Mon|opt], [Tue|opt]"
    )
    keys, kinds, days = spec.models
    assert [(field.type, field.comodel) for field in keys.fields] == [("link", kinds.name), ("links", days.name)]
    assert (kinds.records, days.records) == ((), ("Mon", "Tue"))


def test_answers_are_used(read_marked):
    spec = read_marked(TOPIC + "[kind|f:choice] as a [dropdown|type:choice]", ask=lambda question: "brass, steel")
    assert [choice.label for choice in fields(spec)["kind"].choices] == ["Brass", "Steel"]
    spec = read_marked("[contacts|host:res.partner]: [code|f:char] in tab [Garden|tab]", ask=lambda q: q.options[-1])
    assert fields(spec)["code"].place.new_tab == "Garden"


class Saying:
    def __init__(self, word):
        self.word = word

    def vote(self, prompt):
        return Vote({option: float(option == self.word) for option in prompt.options}, 1)


@pytest.mark.parametrize(
    ("odds", "model", "outcome"),
    [(0.55, "field", True), (0.4, "none", False), (0.55, "none", "asks"), (0.4, "field", "asks")],
)
def test_a_doubt_is_settled_only_where_both_readers_agree(read_marked, odds, model, outcome):
    try:
        found = "note" in fields(
            read_marked(TOPIC + "[note|f:text], [code|f:char]", doubts={"note": odds}, model=Saying(model))
        )
    except NeedsAnswer:
        found = "asks"
    assert found == outcome


@pytest.mark.parametrize(
    ("marked", "places"),
    [
        ("[kontak|host:res.partner]: [a|f:char], [b|f:char] di bawah [NPWP|after]", [{"after": "vat"}] * 2),
        (
            "Under [Tax ID|after] on [contacts|host:res.partner] add [a|f:char]. Also [b|f:char].",
            [{"after": "vat"}] * 2,
        ),
        (
            "[contacts|host:res.partner]: [a|f:char] under [phone|after], [b|f:char] above [Website|before]",
            [{"after": "phone"}, {"before": "website"}],
        ),
        (
            "[contacts|host:res.partner]: under [phone|after] [a|f:char], and in a new tab [More|newtab] [b|f:char]",
            [{"after": "phone"}, {"new_tab": "More"}],
        ),
        (
            "[contacts|host:res.partner]: [aa|f:char], [bb|f:char]. Put [bb|ref] under [phone|after].",
            [{}, {"after": "phone"}],
        ),
        (
            "[contacts|host:res.partner]: [a|f:char] between [Tax ID|after] and [Website|before]",
            [{"after": "vat"}],
        ),
        (
            "[faktur|host:account.move]: [a|f:char] setelah [Referensi Pembayaran|after] di tab [Other Info|tab]",
            [{"after": "payment_reference", "tab": "Other Info"}],
        ),
        (
            "[contacts|host:res.partner]\nTab: [Sales & Purchase|tab]\nAfter: [Reference|after]\nField: [a|f:char]",
            [{"after": "ref", "tab": "Sales & Purchase"}],
        ),
        (
            "[SO|host:sale.order]: [a|f:char] in a new tab [Site|newtab] after [Order Lines|after]",
            [{"after": "Order Lines", "new_tab": "Site"}],
        ),
    ],
)
def test_places(read_marked, marked, places):
    found = [
        field.place.model_dump(exclude_none=True, exclude={"xpath"}) for field in fields(read_marked(marked)).values()
    ]
    assert found == places


def test_a_place_that_another_app_adds_brings_that_app(read_marked):
    assert read_marked("[contacts|host:res.partner]: [a|f:char] in the [Invoicing|tab] tab").depends == (
        "base",
        "account",
    )


def test_a_field_that_is_on_the_form_twice_is_found_on_the_document_that_was_named(read_marked, odoo):
    from teliti_agent.coding.form import Form

    arch = Form(odoo.scope(["account"]), "account.move").arch
    in_a_tab = {}
    for document in "customer invoices", "vendor bills":
        (field,) = fields(
            read_marked(f"[{document}|host:account.move]: [a|f:char] after [payment_reference|after]")
        ).values()
        in_a_tab[document] = bool(arch.xpath(field.place.xpath)[0].xpath("ancestor::page"))
    assert in_a_tab == {"customer invoices": True, "vendor bills": False}


LIST = TOPIC + "[code|f:char], [door|f:char], "


@pytest.mark.parametrize(
    ("marked", "built"),
    [
        ("[handed over|f:date] [which day|f:date]", "handed_over_which_day date"),
        ("[exact date|f:datetime] and [time|f:datetime]", "exact_date_and_time datetime"),
        ("[date and time|f:datetime], [size|f:int]", "size int"),
        ("[PIN|f:char] ([personal number|f:char])", "pin char"),
        ("[indoor or outdoor|f:choice]", "indoor_or_outdoor choice 2"),
        ("[metal|f:choice] [tin|opt]/[zinc|opt]/[gold|opt]. No [gold|drop] after all", "metal choice 2"),
        ("[tag|f:char] [cannot be repeated|req]", "tag char unique"),
        ("[jam|f:datetime] dan [tanggal|f:date]", "jam_dan_tanggal datetime"),
        ("[rock|f:choice] [stone|opt], [iron|opt], [stone|opt]-[iron|opt]", "rock choice 3"),
        ("[metal|f:choice] [tin|opt]/[zinc|opt]/[gold|opt]. [Scratch gold|drop]", "metal choice 2"),
        ("[video link|f:file]", "video_link char"),
        ("[whether it is red|f:choice], [green|opt] or [blue|opt]", "whether_it choice 3"),
        ("[tag|f:char] [can't be blank|req] or reused", "tag char required unique"),
        ("[cow|f:char]/[goat|opt]/[sheep|opt]", "cow_goat_sheep choice 3"),
        ("[offset|f:float] ([bisa minus|x:rule])", "offset float"),
        ("[soal|f:char] ([teks pjg|type:char])", "soal text"),
        ("[fee|f:money] [Float|type:float]", "fee float"),
        ("[permit|f:char] (yearly, [teks|f:char])", "permit char"),
        ("[product from our catalogue|f:link:product.product]", "product_id link"),
        ("[tax|f:choice] [PPh 21|opt], [PPh 23|opt] and [PPh Final|f:char]", "tax choice 3"),
        ("[tag|f:char] [cant be emtpy|uniq]", "tag char required"),
        ("[alamat surel|f:text]", "alamat_surel char"),
        ("[kurir|f:choice] [Pos|opt] / [A|opt]&[B|opt] / [Lain|opt]", "kurir choice 3"),
        ("[self|f:bool]-[locking|f:bool]", "self_locking bool"),
        ("[opened and closed|f:datetime]", "closed datetime"),
        ("[maker|f:char]. * = [required|req]", "maker char"),
        ("[note|f:text]. No buttons, and nothing calculated", "note text"),
        ("[brand|f:char] ([text|type:text])", "brand char"),
        ("[width|f:float], [all|f:float] with [decimals|type:float]", "width float"),
    ],
)
def test_marks_that_do_not_fit_the_request_are_mended(read_marked, marked, built):
    code, *_, last = fields(read_marked(LIST + marked)).values()
    facts = [last.name, last.type, len(last.choices), "required" * last.required, "unique" * last.unique]
    assert (code.type, " ".join(str(fact) for fact in facts if fact)) == ("char", built)


@pytest.mark.parametrize(
    ("marked", "about"),
    [
        ("[note|f:text], and a spare [flag|type:bool]", "a spare flag"),
        ("[note|f:text]. [Ticket|drop] too please", "“Ticket” a field"),
        ("[weight|f:float]. Anything over 900 shouldnt save", "shouldnt save"),
        ("[width|f:float] and the area worked out for us", "worked out"),
        ("[note|f:text]. We also keep each loan of a key with it: [day|f:date], [who|f:char]", "each loan"),
        ("also\n- [size|f:int]\n- [colour|f:char]\n- short history", "short history"),
        ("[due|f:date], a [link to|type:link] the [article|to:product.product]", "What does “due” hold"),
        ("[size|f:int]\n* [price|drop]\nJust keys, not locks.", "“price” a field"),
        ("[loans|f:text]:\n- [day|f:date]\n- [who|f:char]", "loans"),
        ("[inside|f:choice], [outside|opt] or [both|opt]", "“inside” one of the choices"),
        ("[metal|f:choice] [tin|opt]/[zinc|opt]/[gold|opt]. Remove gold from those.", "leave out “gold”"),
        ("[project|f:char]... eh, yang itu batal.", "“project”"),
        ("[metal|f:choice] [tin|opt]/[zinc|opt]. Three options, so add [gold|f:bool].", "“gold” a field"),
        ("[size|f:int]. For every loan, the [day|f:date] and [who|f:char]", "For every loan"),
        ("[size|f:int]. Loans: [day|f:date], [who|f:char]", "Loans"),
        ("[date until|f:date] which the [offer holds|f:bool]", "one field"),
        ("[note|f:text]. The [first two|all] are [required|req]", "first two"),
        ("[do not|f:bool] [text|type:char] [checkbox|type:bool]", "What does “do not” hold"),
    ],
)
def test_marks_that_cannot_be_mended_are_a_question(read_marked, marked, about):
    with pytest.raises(NeedsAnswer, match=about):
        read_marked(LIST + marked)


def test_the_model_alone_never_makes_a_field(read_marked):
    with pytest.raises(NeedsAnswer, match="“whole” a field"):
        read_marked(LIST + "[whole|f:int] degrees", doubts={"whole": 0.45}, model=Saying("field"))


def test_the_app_that_a_form_is_in_is_no_second_form(read_marked):
    spec = read_marked("[tasks|host:project.task] in [Project|host:project.project]: [code|f:char]")
    assert spec.models[0].name == "project.task"


def test_a_stray_noun_does_not_become_a_module(read_marked):
    with pytest.raises(NeedsAnswer, match="only “kettle”"):
        read_marked("Write me firmware for a [kettle|f:char]")


def test_a_new_module_needs_no_topic(read_marked):
    assert read_marked("[hive code|f:char], [price|f:money]").name == "hive_code"
