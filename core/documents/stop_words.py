"""Function words, which say little about a document's subject. The lists are model-written."""

_ENGLISH = """
a an the this that these those some any each every either neither no all both few many much more
most several such other others another own same
i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself
she her hers herself it its itself they them their theirs themselves
anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
what whatever which whichever who whoever whom whose when whenever where wherever why how whether
am is are was were be been being have has had having do does did doing done
can cannot could may might must shall should will would ought
about above across after against along among amongst around as at before behind below beside besides
between beyond by despite down during except for from in into of off on onto out over per since
through throughout till to toward towards under until up upon via with within without
and or nor but yet so if unless because although though while whereas than then
also again already always else even ever here hence however just never not now often once only
perhaps quite rather still there thereby therefore therein thereof thus too very etc
i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's she'd
she'll it's they're they've they'd they'll that's there's here's what's who's let's
isn't aren't wasn't weren't hasn't haven't hadn't don't doesn't didn't can't couldn't won't wouldn't
shouldn't mustn't
"""
_CHINESE = """
的 地 得 了 着 过 之 所 等 等等 吗 呢 吧 啊 呀 嘛 哦 啦 么 们
我 你 您 他 她 它 我们 你们 他们 她们 它们 咱们 自己 其 其中 其他 其它
这 那 此 该 这个 那个 这些 那些 这样 那样 这种 那种 这里 那里 这么 那么 这是 每 各 某
谁 哪 哪个 哪些 哪里 什么 怎么 怎样 如何 为什么
是 有 在 于 从 向 对 把 被 给 让 以 为 由 到 比 对于 关于 由于 为了 按照 根据
和 与 及 或 而 并 且 但 则 跟 以及 或者 还是 而且 并且 但是 可是 不过 然而
因为 所以 因此 如果 虽然 于是 然后
不 没 没有 也 都 就 还 又 再 才 已 已经 将 很 太 更 最 只 却 便 就是 只是
会 能 要 可 可以 个 些 一个 一些 一 上 下 中 里
"""

STOP_WORDS = frozenset((_ENGLISH + _CHINESE).split())
