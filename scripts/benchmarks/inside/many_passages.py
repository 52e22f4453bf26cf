"""Runs inside Odoo: fills the library by SQL, and times searches of it."""

import statistics
import time
from dataclasses import replace
from typing import Any

import numpy as np
import psutil
from odoo.fields import Domain
from odoo.tools import SQL

from teliti_agent.library.index import Shard
from teliti_agent.library.passages import Passage
from teliti_agent.library.question import Query
from teliti_agent.memory.encoder import load_encoder

PER_DOCUMENT = 40
SUBJECTS = ("perjalanan dinas", "kas kecil", "pembelian barang", "sewa gedung", "pelatihan karyawan")
PASSAGES = [
    Passage(
        1,
        f"Pasal {n + 1}",
        f"Biaya {SUBJECTS[n % len(SUBJECTS)]} di cabang {n + 1} paling banyak Rp{n + 1}.000.000. "
        "Pengeluaran yang lebih besar memerlukan persetujuan direktur. Bukti asli diserahkan dalam tujuh hari kerja. "
        "Bagian keuangan menyimpan arsipnya selama sepuluh tahun.",
    )
    for n in range(PER_DOCUMENT)
]
QUESTIONS = ("Berapa batas biaya perjalanan dinas?", "Who approves a large petty cash payment?", "aturan seragam")


def grow(env: Any, count: int) -> None:
    """Add shared documents until there are `count` passages. Their vectors are those of one document, with noise."""
    shard, random = Shard.of(PASSAGES, load_encoder()), np.random.default_rng(count)
    numbers = range(env["teliti.passage"].search_count([]) // PER_DOCUMENT, count // PER_DOCUMENT)
    owner = {"user_id": env.ref("base.user_admin").id, "shared": True, "file": "YQ=="}
    documents = env["teliti.document"].create([{"name": f"Kebijakan {n}", **owner} for n in numbers])
    documents.write({"state": "ready", "page_count": 1, "text": "\n".join(passage.text for passage in PASSAGES)})
    for document in documents:
        noise = random.integers(-2, 3, shard.vectors.shape)
        env["teliti.shard"]._keep(
            document, 0, replace(shard, vectors=(shard.vectors + noise).clip(-127, 127).astype(np.int8))
        )
    env.cr.execute(
        SQL(
            """INSERT INTO teliti_passage (document_id, sequence, page, heading, text)
            SELECT document, place - 1, 1, heading, text
            FROM unnest(%s::int[]) AS document, unnest(%s, %s) WITH ORDINALITY AS passage (heading, text, place)""",
            documents.ids,
            [passage.heading for passage in PASSAGES],
            [passage.text for passage in PASSAGES],
        )
    )
    env.invalidate_all()


def measure_retrieval(env: Any) -> None:
    """As the administrator, so through the record rules."""
    shards, encoder = env["teliti.shard"].with_user(env.ref("base.user_admin")), load_encoder()
    Query.of("batas", encoder)
    encoding, finding, memory = [], [], [psutil.Process().memory_info().rss]
    for question in QUESTIONS * 10:
        env.invalidate_all()
        started = time.perf_counter()
        query = Query.of(question, encoder)
        encoded = time.perf_counter()
        shards._find(query, Domain.TRUE)
        encoding.append(encoded - started)
        finding.append(time.perf_counter() - encoded)
        memory.append(psutil.Process().memory_info().rss)
    print(
        f"{env['teliti.passage'].search_count([])} passages: retrieval {statistics.median(finding) * 1000:.0f} ms, "
        f"the first {finding[0] * 1000:.0f} ms; encoding the question {statistics.median(encoding) * 1000:.0f} ms; "
        f"memory +{(memory[1] - memory[0]) / 1e6:.0f} MB, then +{(memory[-1] - memory[1]) / 1e6:.0f} MB"
    )
