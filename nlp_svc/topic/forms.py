"""The form of a short text, which is one more term of its vector.

A few words cannot outvote one that misleads, such as 道路 in 人生的道路很长, and in a brief notice
the office's stock phrases outnumber the words about the road. Each form's weight is learned.
"""

import re

NOTICE, LONG_NOTICE, MENTION, SHORT = "(NOTICE)", "(LONG-NOTICE)", "(MENTION)", "(SHORT)"
LINE_CHARS = 100
PARAGRAPH_CHARS = 400

# Each ending is guarded against the everyday words that share it: 思路, 渠道, 生产线, 网站.
_ROAD = (
    r"(?<![思电销套出管回之条丝网线链油气])(?<!带一)路(?![由演透径线])|(?<!尔)街(?![道舞])"
    r"|(?<!剑)桥(?!牌)|(?<![街渠管频知报赛味河难说霸厚地烟楼食肠吸水])道(?![德理具歉路])|地道|巷|胡同"
    r"|涵洞|高架|立交|互通|枢纽|[二三四五内中外]环|高速(?![增发成运旋率度])|(?<![A-Z])[GSX]\d"
    r"|收费站|服务区|停车场"
)
_LINE = (
    r"[\d一二三四五六七八九十](?<!带一)路|\d次"
    r"|公交|巴士|大巴|班车|客运|地铁|轻轨|轨道交通|电车|列车|铁路|高铁"
    r"|动车|城际|轮渡|渡口|码头|航班|机场|索道|BRT|(?<![产上下在热电管防红底路水])线(?![上下索]|城市)"
    r"|(?<=[一-鿿])(?<![网电油气水泵基驿作间])站"
)
_WAY = rf"(?:{_ROAD}|{_LINE})(?!.?(?:[小中大]学|学校|校区|医院|[社小]区|店|支行|[市商]场|派出所))"
_CLOSURE = (
    r"封(?!闭[式管集训运]|[面建信顶神])|关闭|(?<!口)管制|[中阻]断|断[行道交]|禁(?![毒烟忌区售])"
    r"|限[行高宽载速流时]|单[向行]|[通放]行|通车|绕[行道开]|改[道线走]|分流|导改|借道|停[运驶用]"
)
_OTHER_MEASURE = (
    r"停(?![电水气课业产工牌车]|[止]?(?:营业|供))|恢复(?!供|营业)|[启使]用|双向|收窄|只[出进能准]|占用"
    r"|不(?:[能得再可]|允许)?(?:[通走过进]|开放|发车)"
)
_WORKS = r"施工|[维抢检大翻]修|养护|占道|围挡|改造|拓宽|[开完竣]工"
_TROUBLE = r"积[水雪]|被淹|[塌垮][方陷塌]|滑坡|落石|结冰|事故|追尾|相撞|侧翻|堵|缓行"
_CHANGE_OF_SERVICE = r"[跳越]站|取消|撤销|[缩截]短|缩线|延[伸误长]|迁移|调整|晚点|加开|开通"
_ON_ANY_ROAD = (
    r"封[路道]|[禁限绕]行|限号|断交施工|断路(?!器)|停驶|甩站|交通(?:管[制控]|中断|事故)|车祸|车.?(?:相撞|追尾|侧翻)"
    r"|(?:禁止|无法|恢复|单向|暂停|不能)(?:通行|驶入|通车)"
)
_LATER = r"[^。!?]{0,40}?"
_NOTICE = re.compile(
    rf"{_WAY}{_LATER}(?:{_CLOSURE}|{_OTHER_MEASURE}|{_WORKS}|{_TROUBLE})"  # 穿山路单行
    rf"|(?:{_LINE}){_LATER}(?:{_CHANGE_OF_SERVICE})"  # 107路取消
    rf"|(?:封闭|关闭|停运|停开|暂停|取消)[^。!?,]{{0,10}}?{_WAY}"  # 临时封闭滨江路
    rf"|{_ON_ANY_ROAD}"  # 货车限行
)
# A longer text has more chances to match by accident, so its measure must be a plain one.
_LONG_NOTICE = re.compile(rf"{_WAY}[^。!?,]{{0,20}}?(?:{_CLOSURE})|{_ON_ANY_ROAD}")
# 早高峰路况
_MENTION = re.compile(
    r"公交|地铁|[高城]铁|[铁公]路|[火列单货客校]车|机动车|[网出][约租]车|航班|轮渡|停车|车道|车流|路况"
    r"|交[警管]|[酒醉]驾|驾[照驶]|红绿灯|信号灯|斑马线|[早晚]高峰"
)


def find_form(folded: str) -> str | None:
    """The term for a text's form. A long text needs none."""
    if len(folded) > LINE_CHARS:
        is_notice = len(folded) <= PARAGRAPH_CHARS and _LONG_NOTICE.search(folded)
        return LONG_NOTICE if is_notice else None
    if _NOTICE.search(folded):
        return NOTICE
    return MENTION if _MENTION.search(folded) else SHORT
