import random

from tokenizers import Tokenizer, models, pre_tokenizers

from intact_lab.models.embedded_files import model_folder
from intact_lab.planning.screen import DEFAULT, FILES
from intact_lab.planning.tokens import MAX_TOKENS, tokenizer

PHRASES = [
    "Add to basket (2) – £14.99",
    "Donaudampfschifffahrtsgesellschaft Größenübersicht",
    "Оформить заказ",
    "ログインしてカートに入れる",
    "加入购物车并结算",
    "장바구니에 담기",
    "أضف إلى السلة",
    "कार्ट में जोड़ें",
    "เพิ่มลงในรถเข็น",
    "Đăng nhập cafe\u0301 ﬁn ½ ™",
    "👩‍👩‍👧 𓀀𓀁 \U0010ffff",
    "<s> </s><unk> a  <mask> <pad>",
    "＜s＞ 𓀀＜unk＞𓀀 ＜mask＞",
    "▁ a▁▁b \t\n\u00a0\u200b\u3000\x00\ufffd",
    "x" * 300,
]


def test_ids_are_those_of_the_whole_vocabulary():
    path, chance = model_folder(DEFAULT, FILES) / "tokenizer.json", random.Random(1)
    whole, ids = Tokenizer.from_file(str(path)), tokenizer(path)
    whole.no_padding()
    whole.enable_truncation(MAX_TOKENS)
    scraps = [phrase[at : at + chance.randint(1, 9)] for phrase in PHRASES for at in range(len(phrase[:40]))]
    mixed = ["".join(chance.choices(scraps, k=chance.randint(0, 8))) for _ in range(2000)]
    for texts in (*([phrase] for phrase in PHRASES), mixed, PHRASES):
        assert ids(texts) == [encoding.ids for encoding in whole.encode_batch(texts)]


def test_another_kind_of_vocabulary_is_used_as_it_is(tmp_path):
    words = Tokenizer(models.WordPiece({"[UNK]": 0, "rye": 1, "##s": 2}, unk_token="[UNK]"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    words.enable_padding()
    words.save(str(tmp_path / "tokenizer.json"))
    assert tokenizer(tmp_path / "tokenizer.json")(["ryes oat", "rye " * 30]) == [[1, 2, 0], [1] * MAX_TOKENS]
