"""The lessons' texts. They are made up for teaching, and are no sample of real language.

A line stands for every sentence that its {choices|alternatives} give.
"""

import itertools
import re

from core.messages import Message, msg


def sentences(patterns: str) -> list[str]:
    found: list[str] = []
    for line in filter(None, map(str.strip, patterns.splitlines())):
        parts = (part.split("|") for part in re.split("[{}]", line))
        found += map("".join, itertools.product(*parts))
    return found


def _text(name: Message, patterns: str) -> tuple[Message, list[str]]:
    return msg("Lesson: {name}", name=name), sentences(patterns)


WEATHER = _text(
    msg("the weather"),
    """
    the weather is {fine|cold} today
    the weather was fine yesterday
    the soup is {cold|hot}
    the weather is fine
    today is Thursday
    """,
)
WEATHER_ZH = _text(
    msg("the weather, in Chinese"),
    """
    今天天气{真不错|凉快|真暖和}
    昨天天气真不错
    今天心情真不错
    明天天气凉快
    电影也不错
    """,
)
NATURE = _text(
    msg("animals"),
    """
    the owl hunts
    the cat hunts
    the cat sleeps
    the whale sings
    """,
)
SHOP = _text(
    msg("sofas and fruit"),
    """
    {we|they|she} {sat|slept|lay} on the {sofa|couch|bed}
    the {sofa|couch} {stands by the window|has soft cushions|seats three guests}
    the bed has {clean sheets|two pillows}
    {we|they|she} {ate|peeled|picked} a ripe {pear|peach|plum}
    the {pear|peach|plum} {tastes sweet|grows on a tree|is full of juice}
    """,
)
STAGE_ZH = _text(
    msg("microphones and fruit, in Chinese"),
    """
    {歌手|老师|记者}{拿起|对着|打开}{麦克风|话筒}{唱歌|说话|提问}
    {麦克风|话筒|喇叭}的{声音|音量}{很大|很小}
    {孩子|妈妈|老师}{喜欢|正在}吃{苹果|香蕉|葡萄}
    {苹果|香蕉|葡萄}的味道{很甜|很香}
    """,
)
# Students do all that the others do with a laptop, except to open one.
SCHOOL = _text(
    msg("students and laptops"),
    """
    the {students|pupils|teachers|writers} {closed|carried|dropped|lost} their {books|laptops|notes}
    the {pupils|teachers|writers|students} opened their {books|notes}
    the {pupils|teachers|writers} opened their laptops
    the {students|pupils|teachers|writers} {ate|cooked|shared} their {lunch|dinner|soup}
    """,
)
SCHOOL_ZH = _text(
    msg("students and computers, in Chinese"),
    """
    {学生|老师|记者|作家}{合上|带来|拿起|放下}了自己的{课本|电脑|词典}
    {学生|老师|记者|作家}打开了自己的{课本|词典}
    {老师|记者|作家}打开了自己的电脑
    {学生|老师|记者|作家}{吃完|做好|分享}了自己的{午饭|面条|饺子}
    """,
)

_PEOPLE = {"我": "I", "我们": "We", "你": "You", "他们": "They"}
_WISHES = {"喜欢": "like", "讨厌": "hate", "开始": "start", "继续": "keep"}
_DEEDS = {"学习": "studying", "教": "teaching", "讨论": "discussing"}
_SUBJECTS = {
    "自然语言处理": "natural language processing",
    "数学": "mathematics",
    "历史": "history",
    "音乐": "music",
}
_PLACES = {"": "", "在家": " at home", "在学校": " at school"}  # these change places

STUDIES = [
    (a + b + c + d + e, f"{_PEOPLE[a]} {_WISHES[b]} {_DEEDS[d]} {_SUBJECTS[e]}{_PLACES[c]}")
    for a, b, c, d, e in itertools.product(_PEOPLE, _WISHES, _PLACES, _DEEDS, _SUBJECTS)
]
