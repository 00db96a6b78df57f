"""Pretrained models in miniature, and a hub on this computer that serves them."""

import hashlib
import json
import string
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.helpers import story

WORDS = """because people would the a of and i it is in on to we saw war piece peace price cake
their there think kettle river money bank sat cat mat owls fly over gull ##s ##ing""".split()  # noqa: SIM905
HAN = "我们学习今天气汽很好高兴心他她的银行"
COMMIT = "c0ffee" * 6 + "c0de"


def save_causal(folder, kind="gpt2"):
    """With a byte-level tokeniser, and a little training on the stories."""
    import tokenizers
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    cutter = tokenizers.Tokenizer(tokenizers.models.BPE())
    cutter.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=False)
    cutter.decoder = tokenizers.decoders.ByteLevel()
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=310,  # so that many words take several pieces
        special_tokens=["<|endoftext|>"],
        initial_alphabet=tokenizers.pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    cutter.train_from_iterator([text := story(1, 400)], trainer)
    marks = {"bos_token": "<|endoftext|>", "eos_token": "<|endoftext|>"}
    transformers.PreTrainedTokenizerFast(tokenizer_object=cutter, **marks).save_pretrained(folder)
    shape = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = transformers.AutoConfig.for_model(
        kind, vocab_size=310, max_position_embeddings=66, intermediate_size=48, **shape
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_config(config).eval()
    ids = torch.tensor(cutter.encode(text).ids).unfold(0, 63, 1)
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(150):
        batch = torch.nn.functional.pad(ids[torch.randint(len(ids), (4,))], (1, 0))
        optimiser.zero_grad()
        model(batch, labels=batch).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    return folder


def save_masked(folder, likes=None):
    """A BERT with random weights; or one that gives each of `likes` that logit, and all else 0."""
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    letters = [*string.ascii_lowercase, *(f"##{c}" for c in string.ascii_lowercase)]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *letters, *HAN, *".,。，"]
    vocabulary = {piece: at for at, piece in enumerate(dict.fromkeys(pieces))}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=16,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=24,
        max_position_embeddings=66,
        initializer_range=0.5,
    )
    torch.manual_seed(0)
    model = transformers.BertForMaskedLM(config).requires_grad_(False)
    if likes:
        model.get_output_embeddings().weight.zero_()
        for piece, logit in likes.items():
            model.get_output_embeddings().bias[vocabulary[piece]] = logit
    model.save_pretrained(folder)
    return folder


class Hub(ThreadingHTTPServer):
    """`models` maps a name to its files. `asked` lists each request's method and path."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.models, self.asked = {}, []
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._thread = threading.Thread(target=self.serve_forever, args=(0.01,))
        self._thread.start()

    def publish(self, name, folder, **more):
        self.models[name] = {path.name: path.read_bytes() for path in folder.iterdir()} | more
        return self.models[name]

    @property
    def fetched(self):
        return [p.split("/")[-1] for verb, p in self.asked if verb == "GET" and "/resolve/" in p]

    def close(self):
        self.shutdown()
        self.server_close()
        self._thread.join()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append((self.command, self.path))
        parts = self.path.partition("?")[0].removeprefix("/api/models").strip("/").split("/")
        files = self.server.models.get(name := "/".join(parts[:2]), {})
        body = files.get(parts[-1])
        if files and self.path.startswith("/api/"):
            listed = [{"rfilename": file, "size": len(data)} for file, data in files.items()]
            body = json.dumps({"id": name, "sha": COMMIT, "siblings": listed}).encode()
        self.send_response(404 if body is None else 200)
        self.send_header("Content-Length", str(len(body := body or b"")))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass
