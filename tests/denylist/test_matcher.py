"""Each row of the matching contract, beyond its examples. «…» marks every expected hit, exactly."""

from base64 import b64encode

import pytest

from constitution_hook.denylist.matcher import Denylist
from constitution_hook.denylist.parse import parse
from constitution_hook.documents.read import parts, read_document

BH = "Blue Heron"
LETTERS = [
    ("Müller", "md", "«Muller», «MUELLER», «müller» and «Mu\u0308ller»"),
    ("Mueller", "md", "«Müller» but not Muller"),
    ("Doe", "md", "I do. She does. Does he? Ask «Doe»."),
    ("Bœuf Noir", "md", "«boeuf noir»"),
    ("Ærø Kai", "md", "«Aeroe Kai» «aero-kai»"),
    ("Strauss", "md", "«Strauß» «STRAUẞ»"),
    ("Işık", "md", "«IŞIK» «işik» «ışık» «İŞİK»"),
    ("Kestrava", "md", "«ᴋᴇꜱᴛʀᴀᴠᴀ» «Ⓚⓔⓢⓣⓡⓐⓥⓐ» «Kes\u200btra\u2060va» «K̶e̶s̶t̶r̶a̶v̶a̶»"),
    ("Orla", "md", "«Orla»™ «Orla»™\ufe0f «Orla»² «Οrlа» «oRLa»"),
    ("Coco", "md", "сосо «Сoсо»"),
    ("Eren", "md", "Vеren"),
    ("Лунин", "md", "«Лyнин»"),
    ("Зайка", "md", "Заика «Заи\u0306ка»"),
    ("Пётр", "md", "«Петр» пришёл"),
    ("Ζωή", "md", "«ΖΩΗ»"),
    ("علي رضا", "md", "«علی رضا» «عـلـي رضا»"),
    ("שלום כהן", "md", "«שָׁלוֹם כֹּהֵן»"),
    ("ガルダ", "md", "«カ\u3099ルタ\u3099» カルタ"),
    ("กมล", "md", "คุณ«กมล»ไป กมลี"),
    ("कमल", "md", "कमला «कमल» कमलेश"),
    ("O'Brien", "md", "«OBrien» «Oʼbrien» /«o-brien»/ «O´Brien»"),
    ("Obrien", "md", "«O'Brien»"),
    ("Shell", "md", "She'll go"),
    ("Grünfelder", "md", "«Gr\ufffdnfelder»"),
]
BETWEEN = [
    (BH, "md", '«Blue, Heron» «blue.heron» «Blue — Heron» «Blue/Heron» «Blue (Heron») «Blue "Heron»"'),
    (BH, "md", 'It was blue. Heron came. Blue! Heron? "Blue." Heron'),
    (BH, "md", "Bl-ue Heron, Blue Her.on"),
    (BH, "md", "«Blue\r\nHeron» and «Blue  \n   Heron» and «Blue<br>\nHeron»"),
    (BH, "md", "> «Blue\n> Heron»\n\n- «Blue\n  Heron»"),
    (
        BH,
        "md",
        "> blue\n>\n> heron\n\n# Blue\nHeron\n\nblue\n## Heron\n\nBlue\n====\nHeron\n\n* blue\n* heron",
    ),
    (BH, "md", "blue\r\n\r\nheron"),
    (BH, "md", "a | b\n--|--\nblue | heron\n"),
    (BH, "md", "«Blue | Heron»"),
    (BH, "md", '---\ntags: [blue, heron]\nx: ["blue", "heron"]\ncolour: blue\nheron: 1\nblue: heron\n---\n'),
    (BH, "md", '---\ntitle: «Blue, Heron»\na: ["«Blue, Heron»"]\nb: >\n  the «Blue\n  Heron» job\n---\n'),
    (BH, "md", "---\ntitle: blue\n---\nHeron"),
    (BH, "md", '+++\na = "blue"\nheron = 1\n+++\n'),
    (BH, "md", "Title: Walk\nTags: blue, heron\n\n«Blue, Heron»"),
    (BH, "html", "<p>«Blue\n\n      Heron» «Blue<br/>Heron» blue<br><br>heron</p>"),
    (BH, "html", "<li>blue<li>heron<h2>Blue</h2>Heron"),
    (BH, "html", '<meta name="keywords" content="blue, heron"><i class="blue" heron="1">'),
    (BH, "html", '<script>a=["blue","heron"];b="blue\\n\\nheron";c="«blue\\nheron»"</script>'),
    (BH, "json", '{"blue":"heron","a":["blue", "heron"],"b":"«Blue \\"Heron»\\""}'),
    (BH, "js", 'x={a:"blue",heron:1}\n/* «Blue\n * Heron» */\n// «Blue\n// Heron»'),
    (BH, "py", "# «Blue\n# Heron»"),
    (BH, "csv", 'blue,heron\nblue\nheron,"«Blue, Heron»"'),
    (BH, "xml", "<a1>blue</a1><a2>heron</a2><d><![CDATA[«Blue <b>Heron»</b>]]></d>"),
    (BH, "ipynb", '["«Blue\\n",\n  "Heron»", "blue\\n", "\\n", "heron"]'),
    (BH, "rst", "`«Blue <https://example.org/?a=1>`_ Heron»"),
    (BH, "html", "<button>blue</button><button>heron</button>"),
    (BH, "md", f"> {'word ' * 60}«Blue\n> Heron»\n\n- > for «Blue\n  > Heron»\n\n## Blue\n## Heron"),
    (
        BH,
        "md",
        f"---\ntags: [{'word, ' * 60}blue, heron]\nd: >\n  Our work for «Blue\n  Heron»: a story\n---\n",
    ),
    (BH, "yml", "a:\n  colour: blue\n  heron: 1\n  b:\n    - blue\n  heron: 2"),
    (BH, "md", '<p>«Blue\n <a href="x">\n Heron»</a>'),
    (BH, "xml", "<text>«Blue\n <b>\n Heron»</b> blue\n\nheron</text>"),
    (BH, "csv", 'id,"x\nfor «Blue\nHeron»"'),
    (BH, "txt", "* blue\n* heron"),
    (BH, "css", "a{color:blue}.heron{a:b}"),
    ("Dr Ysolde", "md", "«DR. YSOLDE»"),
    (BH, "md", 'a | b\n--- | ---\nx | blue\nheron | y\n\n{{< x "blue" "heron" >}}'),
    (BH, "md", "```yaml\ncolor: blue\nheron: 1\n```\n\n[a]: /blue\n[heron]: /x"),
    (BH, "js", '["At «Blue ",(0,n.jsx)(e.a,{href:"/x",children:"Heron»"})]'),
    ("Anna Bell", "md", "Hosanna bells"),
    ("St Clair", "md", "«St. Clair»"),
    ("J. R. Hartley", "md", "«JR Hartley» «J.R. Hartley»"),
    ("Yahoo! Japan", "md", "«Yahoo! Japan»"),
    ("Harrow & Pike", "md", "«Harrow and Pike» «harrowandpike» «harrow-pike» «Harrow&Pike»"),
    ("Harrow and Pike", "md", "«Harrow & Pike» «harrow-pike»"),
    ("BlueHeron", "md", "with «blue heron»"),
    ("Area 51", "md", "«area51», Area 512"),
    ("Kestrava", "txt", "«Kes-\ntrava» Kes trava Kes-trava"),
]
EDGES = [
    ("Orla", "md", "«orla»_x 2«orla»3 my«Orla» XML«Orla» «ORLA»Server l'«Orla» «Orla»ом «Orla»'s"),
    ("Orla", "md", "Orlando ORLANDO porla orlas"),
    ("Tarn", "md", "**tarn**ish, [tarn](x)ish, 2*«tarn», width*«tarn», map[«tarn»](x)"),
    ("Kestrava", "md", "**«K**estrava» «Kes*tra*va» [«K](x)estrava» «Kes[trava»](x)"),
    (
        "Orla",
        "html",
        '<a href="/">home</a><a href="/x">«orla»</a><span class="t">«orla»</span><span class="t">x</span>',
    ),
    ("Tarn", "html", "<span>tarn</span><span>ish</span> «Tarn»<sup>a</sup> <a>tarn</a>ish"),
    ("Meta", "html", '<meta charset="utf-8"><p>«Meta»</p>'),
    (BH, "md", "two «blue heron»s, a «blue heron»ry, navy«blueheron», Navy«blue Heron»"),
    ("Eric Hall", "md", "a generic hall"),
    ("Al Wu", "md", "«Al Wu», total wu, Al Wunder"),
    ("アン", "md", "アンインストール プラン アンダー 「«アン»」さん «アン»・リー"),
    ("ケストラヴァ", "md", "«ケストラヴァ»プロジェクト «ケスト・ラヴァ»"),
    ("佐伯凛太郎", "md", "«佐伯 凛太郎»と«佐伯凛\n太郎»と佐伯、凛太郎"),
    ("高远", "md", "很高 远超"),
    ("윤서하", "md", "«윤 서하» 윤서 하는"),
    ("青鷺商事", "html", "<ruby>«青鷺<rp>(</rp><rt>あおさぎ</rt><rp>)</rp></ruby>商事»"),
]
LOOSE = [
    ("Лев", "md", "Со «Львом» и «Льва» видели, а льва нет. «Лев» тут. Живёт во Львове."),
    ("Лев Рудин", "md", "со «Львом Рудиным», «Льву Рудину»"),
    ("Стрелец", "md", "у «Стрельца» и со «Стрельцом»"),
    ("Коломиец", "md", "у «Коломийца»"),
    ("Санёк", "md", "у «Санька» с «Саньком»"),
    ("Гашек", "md", "у «Гашека», не Гашка"),
    (
        "Generali",
        "md",
        "a generalization, over-generalization, generalis. Generalisasi Generalità «Generali»nin",
    ),
    ("Kestrava", "md", "my«kestrava»app.com @«kestrava»hq `«kestrava»db` «Kestrava»da kestravada"),
    ("Мастер", "md", "master мастера веб-мастера «Мастером» Мастерская /«master»/"),
    ("Максим", "md", "Максимум Максимальный максима «Максиму»"),
    ("Ольга Лунина", "md", "с «Ольгой Луниной», «Ольге Луниной» /«olga-lunina»/"),
    ("Дмитрий Щукин", "md", "«Dmitry Shchukin», «Dmitrii Schukin», «Дмитрия Щукина»"),
    ("Кравец", "md", "у «Кравца»"),
    ("Лунин", "md", "с «Луниным» и"),
    ("Марина", "md", "The Marine /marine/ «Marina» /o-«marine»/"),
    ("Юлия Александрова", "md", "«Julia Alexandrova» «Yuliya Aleksandrova»"),
    ("Çan", "js", "userCanEdit = 1"),
    ("Baer", "md", "«Bär» kam"),
    ("Васильев", "md", "«Vasiliev» «Vasilyev» «Vasilev»"),
    ("Ольга", "md", "Дякую, «Ольго»! «Ользі» «Ольги»"),
    ("Андрей", "md", "Andere Arten, André, «Andrey», «Andrei»"),
    ("Мария", "md", "MariaDB «Mariya»"),
    ("Mark", "md", "he _marks_ it, __marks__. «mark»s_total"),
    ("Lê", "md", 'Voir "Le système" et "«Le»" avec «Le» Minh'),
    ("Çan", "md", "Why We Can't Wait"),
    ("L&T", "js", 'function Lt(e){return Lt,x=Lt|f(Lt),"«LT»","with «LT» today"}'),
    ("Хохлов", "md", "«Khokhlov» «Hohlov»"),
    ("Ветлугин", "md", "---\nslug: «vetlugin»\n---\n"),
    ("Παπαδόπουλος", "md", "«Papadopoulos»"),
    ("青鷺商事", "md", "/«qing-lu-shang-shi»/"),
    ("あおさぎ", "md", "/«aosagi»/"),
    ("한빛누리", "md", "«Hanbit Nuri» /«hanbicnuri»/"),
    ("Şirket Müller", "md", "/«irket-m-ller»/ «Shirket Mueller»"),
    ("Işıkdere", "html", '<h2 id="«iskdere»">'),
    ("Çan", "md", "Can you? You can. YOU CAN GO. We met «Can» and «çan».\n\n# Title\nCan we"),
    ("Zoë", "md", "---\nauthor: «Zoe»\n---\nwith **«Zoe»**, zoe"),
    ("L&T", "md", "lt, &lt; ls -l -t; «L and T», «l&t», with «LT» today"),
]
ENCODED = [
    ("Brenwick", "html", "<p>500 MXN--«Brenwick», txn--«brenwick».pdf, xn--«Brenwick»</p>"),
    (BH, "html", '<a href="/files/TXN--«Blue-Heron».pdf">'),
    ("Müller", "txt", "www.«xn--mller-kva» and /«xn--mller-kva»/"),
    (BH, "html", '«Blue<!-- a > b --> Heron» «Blue <i title="a>b">Heron»</i>'),
    (BH, "html", '<!-- «Blue <b>Heron»</b> --><a title="«Blue <b>Heron»</b>">'),
    (BH, "html", "«&#66lue&nbspHeron» «Blue&amp;amp;#32;Heron» «Blue%252520Heron»"),
    (BH, "json", '"«Blue \\u003cb\\u003eHeron»\\u003c/b\\u003e «Blue\\\\u0020Heron»"'),
    (BH, "md", '[«Blue](a(b) "t") Heron» [«Blue][1] Heron» «Blue{{< x >}} Heron» «Blue[^1] Heron»'),
    (BH, "md", "«Blue <Highlight>Heron»</Highlight>"),
    ("Brenwick", "html", '<a title="C:\\«Brenwick»">c:\\«brenwick»</a>'),
    ("Nora", "html", '<a title="C:\\«nora»"><script>x="a\\nora"</script>'),
    ("Nora", "json", '["a\\nora", "C:\\\\«nora»", "a\\n«nora»"]'),
    ("Nora", "js", '// C:\\«nora»\nx="a\\nora"'),
    ("Nora", "yml", 'a: "x\\nora"\nb: C:\\«nora»'),
    ("Regina", "html", '<a href="?a=1&«regina»=2">'),
    ("Dace", "md", "100%«Dace»"),
    ("Müller", "js", '"«M\\xfcller» «M\\xc3\\xbcller» «M\\u{fc}ller»"'),
    ("Müller", "txt", "«M%FCller» «M\\303\\274ller» «xn--mller-kva».de «XN--MLLER-KVA».DE"),
    ("Müller", "html", '<style>a{content:"«M\\fc ller»"}</style><p style="content:\'«M\\0000fcller»\'">'),
    ("Orla", "json", '"«\\ud835\\udc0erla»"'),
    ("Dace", "md", "3dace47 #dace00 0b9c1d22-dace-47ea-8576-cf03891e4e55 «dace»2024"),
    (
        "Tarn",
        "html",
        '<link integrity="sha384-oqVuAfXRKap7fdgcCY5uykM6+Tarn/QuxUqy9rx7HNQlGYl1kPzQho1wx4JwY8wC">',
    ),
    ("Ada", "html", '<script src="/index-B3Ada9xQ.js">'),
    (
        "Orla",
        "md",
        "https://x.org/d/«orla»/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms fetch«Orla»InvoicesForQ3",
    ),
    ("Ada", "html", '<p style="color:#ada">#«ada» v2«Ada»2024x</p>'),
    ("Kestrava", "xml", f'<image href="data:text/plain«;base64,{"ICAg" * 16}\n  S2VzdHJhdmE=»"/>'),
    ("Kestrava", "md", f"[x]: data:text/plain;base64,{'ICAg' * 16}\n«Kestrava» is next"),
    ("Zindra", "md", "k8s«Zindra»V2 /f/FY24Q3«Zindra»V2.pdf /2024/03/«Zindra»+Q3+KPI+v2+01.pdf"),
    ("Zindra", "env", "«ZINDRA»_API_KEY=aGVsbG8gd29ybGQgMTIzNDU2Nzg5MA=="),
    ("Zindra", "html", '<script nonce="x9Qk2ZindraV8pL0aB7cYw3T">'),
    ("Brenwick", "css", "/* C:\\«Brenwick»\\a.scss */"),
    ("Tessaly", "yml", '# "C:\\«tessaly»"'),
    ("Zindra", "yml", 'a: "«Zin\\\n  dra»"'),
    ("Zindra", "ics", "SUMMARY:for «Zin\r\n dra»"),
    ("Zindra", "md", "**«Zin****dra»** _«Z_**indra»**"),
    ("Müller", "html", f'<a href="data:text/csv«;base64,{b64encode("Müller".encode("utf-16")).decode()}»">'),
    (BH, "html", '<meta name="description" content="For [«Blue](/x) Heron»">'),
    (BH, "org", "With [[https://e.org][«Blue]] Heron»."),
    ("Orla", "html", '<span class="c1">Orla</span><span class="c2">ndo</span>'),
    ("Maia", "map", '{"mappings":"AAAA,MAIA;EACA"}'),
]
ENTRIES = [
    ("exact:Summit", "md", "«Summit» SUMMIT Summits summit"),
    ("re:PRJ-\\d{4}", "html", "«prj-2041» «PRJ&#45;<b>2041»</b> «ＰＲＪ－２０４１» <a href='«PRJ-0001»'>"),
    ("re:№\\d+", "md", "«№12»"),
    (f"{BH}\n!Great Blue Heron", "md", "great-blue-heron, GREAT **blue** herons, great. «Blue Heron»"),
    (
        f"{BH}\n!Blue Heron Inn\n!a blue heron",
        "md",
        "«Blue Heron» Innovations, Via «Blue Heron», Blue Heron Inns",
    ),
    (f"{BH}\n!great blue heron", "md", "That went great, «Blue Heron» paid"),
    ("re:PRJ-\\d{4}", "md", "«PRJ\\-1234» **«PRJ**-1234» «PRJ\u20111234»"),
    ("re:prj_\\d{4}", "md", "«prj\\_1234»"),
    (f"{BH}\nHeron", "md", "«Blue Heron» «Heron»"),
]


@pytest.mark.parametrize(
    ("listed", "ending", "marked"), LETTERS + BETWEEN + EDGES + LOOSE + ENCODED + ENTRIES
)
def test_hits_are_exactly_those_marked(listed, ending, marked):
    text = marked.replace("«", "").replace("»", "")
    denylist = Denylist(parse(listed, "list"))

    spans = [
        (offset + hit.start, offset + hit.end)
        for offset, part, syntax in parts(read_document(f"file.{ending}", text.encode()))
        for hit in denylist.find(part, syntax)
    ]

    for start, end in reversed(spans):
        text = f"{text[:start]}«{text[start:end]}»{text[end:]}"
    assert text == marked


def test_markup_cleared_on_one_page_hides_nothing_on_the_next():
    denylist = Denylist(parse("Zindra", "list"))
    link = "<p>[a](/x)</p>"
    assert denylist.find(link, "html") == []
    assert len(denylist.find(link + "<p>rows[0][zindra] {% zindra %}</p>", "html")) == 2
