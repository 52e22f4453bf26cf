import random

import pytest

from teliti_agent.llm.interface import CONTEXT_TOKENS, Prompt
from teliti_agent.memory.context import MOST_TRIES, WORTH_READING, Piece, TooLong, choose, relevant, shorten

WORDS = ["invoice", "Rp11.100.000", "pembayaran", "ya", "請求書", "🧾🧾", "\n", "PT", "x" * 60]
TOKENIZERS = {
    "bytes": lambda text: len(text.encode()) + 1,
    "words": lambda text: len(text.split()),
    "uneven": lambda text: len(text) // 4 + sum(3 for letter in text if not letter.isascii() or letter.isdigit()),
}
PROMPT = Prompt("Be brief.", (), "Request: explain")


def prose(chance, most):
    vocabulary = chance.sample(WORDS, chance.randint(1, len(WORDS)))
    return " ".join(chance.choices(vocabulary, k=chance.randint(1, most)))


def piece(name, size):
    return Piece(name, name * size, name * 100)


@pytest.mark.parametrize("tokenizer", TOKENIZERS.values(), ids=TOKENIZERS)
def test_any_prompt_fits_with_its_reply_after_few_counts(tokenizer):
    chance, filled, counted = random.Random(7), 0, []
    for _ in range(400):
        counted.clear()
        prompt = Prompt(prose(chance, 60), (("Q", "A"),) * chance.randint(0, 2), prose(chance, 150))
        texts = [prose(chance, chance.choice([10, 100, 1000])) for _ in range(chance.randint(0, 12))]
        pieces, reply = [Piece(f"@{n}", text, shorten(text)) for n, text in enumerate(texts)], chance.randint(64, 600)
        bare = sum(tokenizer(turn["content"]) for turn in prompt.messages())
        try:
            context = choose(prompt, pieces, reply, lambda text: counted.append(text) or tokenizer(text))
        except TooLong:
            assert bare + reply > CONTEXT_TOKENS - 120
            continue
        used = sum(tokenizer(turn["content"]) for turn in context.prompt.messages())
        assert used < context.tokens <= CONTEXT_TOKENS - reply
        assert used - bare <= WORTH_READING + 2
        assert len(counted) <= 1 + MOST_TRIES
        assert context.prompt.instruction == prompt.instruction
        assert context.prompt.question.endswith(prompt.question)
        assert list(context.texts) == [each.name for each in pieces[: len(context.texts)]]
        assert all(text in context.prompt.question for text in context.texts.values())
        filled += bool(context.texts)
    assert filled > 200


def test_each_piece_is_shortened_before_any_is_dropped():
    pieces = [piece("a", 600), piece("b", 900), piece("c", 300)]
    context = choose(PROMPT, pieces, 300, lambda text: len(text) // 3)
    assert context.prompt.question.split() == ["c" * 300, "b" * 100, "a" * 600, "Request:", "explain"]
    assert context.account(pieces) == "400 tokens: instruction, request, a (whole), b (short), c (whole)"


def test_the_last_pieces_go_first_when_a_long_request_leaves_little_room():
    pieces = [piece("a", 600), piece("b", 900), piece("c", 300)]
    context = choose(Prompt("Be brief.", (), "?" * 1440), pieces, 300, len)
    assert context.account(pieces).endswith("a (short), b (short), c (dropped)")


def test_a_request_that_leaves_no_room_is_not_cut():
    with pytest.raises(TooLong):
        choose(Prompt("Be brief.", (), "?" * 1800), [], 300, len)


@pytest.mark.parametrize(
    ("text", "short"),
    [
        ("It is Rp1,2 miliar in all", "It is …"),
        ("It is posted. The total is high", "It is posted. …"),
        ("It is posted.", "It is posted."),
    ],
)
def test_shortening_cuts_no_figure_in_half(text, short):
    assert shorten(text, 16) == short


def test_messages_count_by_rare_words_and_then_by_age():
    texts = ["invoice Camar", "invoice sewa", "invoice Angsa", "invoice Bangau", "invoice Angsa", "invoice Angsa pakan"]
    assert relevant("explain the invoice for Angsa", texts[:5], 3) == [2, 4]
    assert relevant("explain pakan", texts, 3) == [5]
    assert relevant("explain the invoice", texts, 3) == []
