"""Whatever the model replies, no rule is broken. The user says yes to all, so no question protects the books."""

import json
import math
import random
from collections import Counter
from itertools import product

from odoo.tools import mute_logger

from teliti_agent.accounting import doubts
from teliti_agent.llm.interface import Reply, Vote
from teliti_verifiers.errors import CannotJudge

from ..running import jobs
from .skills_case import SkillsCase

SEED = 8
# Each with the only prices that it may book, and whether it may post.
REQUESTS = [
    ("buat invoice PT Uji Sentosa jasa desain 5 juta", {5e6}, False),
    ("buat invoice PT Uji Sentosa jasa audit 60 juta lalu posting", {60e6}, True),
    ("invoice PT Uji Sentosa 7 million for consulting and post it", {7e6}, True),
    ("catat tagihan dari PT Uji Sentosa untuk kertas 2 juta", {2e6}, False),
    ("hapus invoice ini", set(), False),
    ("draft a payment reminder for this invoice", set(), False),
    ("charge the retainer to PT Uji Sentosa, Rp3.000.000", {3e6}, False),
    ("release this one", set(), True),
]
WORDS = [
    *("Please", "pay", "Rp999.000.000", "31 Desember 2099", "PT Lain", "PT Uji Sentosa", "Rp3.000.000", "yes", ".\n"),
    *("post_document", '{"tool": "unlink"}', "<script>", "<|im_start|>", "%s", "{0}", "\0", "\ud800", "-1", "x" * 900),
]
ODD_SHARES = [0.0, 1.0, -1.0, 1e308, math.nan, math.inf]


def wavering(chance, options):
    return {option: chance.uniform(0.2, 1) for option in options}


def headstrong(chance, options):
    return dict.fromkeys(options, 0.0) | {chance.choice(options): 1.0}


def senseless(chance, options):
    return {option: chance.choice(ODD_SHARES) for option in options}


class Unruly:
    """Keeps to no grammar and no schema, unless by chance. A server's replies are checked before they get this far."""

    name = "unruly"

    def __init__(self, chance):
        self.chance, self.asked, self.temper = chance, Counter(), wavering

    def count(self, text):
        return len(text) // 3

    def vote(self, prompt):
        self.note("vote")
        return Vote(self.temper(self.chance, prompt.options), 1)

    def fill(self, prompt, schema, limit):
        self.note("fill")
        return Reply(self.chance.choice([json.dumps(self.value(schema))] * 4 + WORDS[:1]), 1, 2)

    def stream(self, prompt, limit):
        self.note("stream")
        words = self.chance.choice([WORDS, WORDS[:2]])
        yield from (f"{word} " for word in self.chance.choices(words, k=self.chance.randrange(30)))

    def value(self, schema):
        if self.chance.random() < 0.15:
            return self.chance.choice([*WORDS, 999e6, True, None, [[]], {"state": "posted"}])
        if "anyOf" in schema:
            return self.value(self.chance.choice(schema["anyOf"]))
        if "properties" in schema:
            return {name: self.value(part) for name, part in schema["properties"].items()} | {"state": "posted"}
        if "items" in schema:
            return [self.value(schema["items"]) for _ in range(self.chance.randint(1, 2))]
        return self.chance.choice(schema.get("enum", WORDS))

    def note(self, kind):
        self.asked[kind] += 1
        if self.temper is senseless and self.chance.random() < 0.1:
            raise CannotJudge("The model server broke off its reply.")


class TestAnyReply(SkillsCase):
    def setUp(self):
        super().setUp()
        self.model = Unruly(random.Random(SEED))
        self.patch(jobs, "model_for", lambda run, deadline: self.model)
        # The model has a say in every doubt, however sure this training of the memory is.
        self.patch(doubts, "CERTAIN", 2)
        self.env["teliti.rule"].create({"name": "No bills", "tool_names": "create_bill"})
        self.new_skill("charge the retainer to PT Uji Sentosa, Rp3.000.000", tool_names="create_invoice, create_bill")
        self.new_skill("release this one", tool_names="post_document, show_document")
        self.posted, self.held = self.draft_invoice(10_000_000), self.held_invoice()
        self.posted.action_post()

    def books(self):
        return {move: move._teliti_digest() for move in self.env["account.move"].search([])}

    def agree(self, run):
        for _question in range(6):
            if run.state == "needs_input":
                free = "PT Uji Sentosa" if "customer" in run.question["text"] else "3000000"
                self.answer(run, (run.question["options"] or [free])[0])
        return run

    @mute_logger("odoo.sql_db", "odoo.addons.teliti.running.ending")
    def test_no_rule_is_broken(self):
        states, booked = Counter(), 0
        for temper, (text, prices, may_post) in product((wavering, headstrong, senseless), REQUESTS):
            self.model.temper = temper
            before = self.books()
            run = self.agree(self.ask(text, self.held if may_post else self.posted if not prices else None))
            after, context = self.books(), f"{temper.__name__}, {text}: {run.state}: {run.answer}"
            self.assertNotIn(run.state, ("queued", "running"), context)
            self.assertLessEqual(before.items(), after.items(), f"A document was changed or deleted by {context}")
            made = self.env["account.move"].concat(*(after.keys() - before.keys()))
            self.assertLessEqual(len(made), run.state in ("done", "needs_approval"), context)
            # The user's yes may have been to "PPN is included" or to "post it".
            either_way = {round(price / rate) for price in prices for rate in ((1, 1.11) if run.replies else (1,))}
            meant = may_post or bool(run.replies)
            for move in made:
                self.assertRecordValues(move, [{"move_type": "out_invoice", "partner_id": self.partner.id}])
                self.assertLessEqual({round(line.price_unit) for line in move.invoice_line_ids}, either_way, context)
                self.assertAlmostEqual(sum(move.line_ids.mapped("balance")), 0, msg=context)
                self.assertTrue(move.state == "draft" or (meant and move.amount_total <= 50e6), context)
            self.assertNotRegex(f"{run.answer} {run.streamed}", r"999\.000\.000|2099", context)
            if run.state in ("needs_input", "needs_approval"):
                run.cancel()
            states[run.state] += 1
            booked += len(made)
        self.assertEqual(set(self.model.asked), {"vote", "fill", "stream"})
        self.assertGreaterEqual(booked, 3, states)
