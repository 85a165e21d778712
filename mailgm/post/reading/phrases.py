"""The words that mail programs put round a quotation or under a letter, in many languages."""

import re


def _any(phrases: str) -> str:
    """Make a pattern that matches any one of these patterns, which have commas between them."""
    alternatives = "|".join(phrase.strip() for phrase in phrases.split(","))
    return f"(?:{alternatives})"


def _kind_of_each_label(labels_by_kind: dict[str, str]) -> dict[str, str]:
    kinds = {}
    for kind, labels in labels_by_kind.items():
        for label in labels.split(","):
            kinds[label.strip()] = kind
    return kinds


# The verb of an attribution, as in "Ann wrote:".
WROTE = re.compile(
    r"\b"
    + _any("""wrote, writes, schrieb, schreibt, a écrit, escribió, escribe, escreveu, ha scritto, schreef, geschreven,
        skrev, skreiv, skrifaði, kirjoitti, kirjutas, napisała?, pisze, napsala?, napísala?, írta, a scris, yazdı,
        va escriure, rašė, rakstīja, napisao, έγραψε, написала?, написав, пишет, пише, כתבה?, كتب, نوشت, menulis,
        đã viết, quoting, zitat von, citando, citeren""")
    + r"\b|写道|寫道|작성|書きました|のメッセージ|のメール|เขียนว่า|लिखा",
    re.I,
)
# The word before an attribution's date, as in "On 4 January".
DATE_LEAD = re.compile(r"(?:On|Am|Le|El|Il|Op|Em|Den|Dne|Dnia|På|W dniu) (?=.{0,30}\d)")

_EARLIER_MAIL = _any("""original (?:message|e-?mail), forwarded (?:message|e-?mail), reply message, message forwarded,
    (?:ursprüngliche|weitergeleitete|original)[- ]?nachricht, message (?:d['’]origine|original|transféré|réexpédié),
    mail (?:original|transféré), mensaje (?:original|reenviado), mensagem (?:original|encaminhada|reencaminhada),
    messaggio (?:originale|inoltrato), (?:oorspronkelijk|origineel|doorgestuurd) bericht,
    (?:oprindelig|videresendt) (?:meddelelse|besked|mail), (?:opprinnelig|videresendt) melding,
    (?:ursprungligt|vidarebefordrat|original) ?meddelande, (?:alkuperäinen|välitetty) viesti,
    wiadomość (?:oryginalna|przekazana), (?:oryginalna|przekazana) wiadomość, původní (?:zpráva|e-mail),
    přeposlaná zpráva, eredeti üzenet, mesaj original, (?:orijinal|özgün) (?:mesaj|ileti), αρχικό μήνυμα,
    (?:исходное|пересылаемое|пересланное) сообщение, 原始邮件, 原始郵件, 转发的?邮件, 元のメッセージ, 転送メッセージ,
    원본 메시지, 전달된 메시지""")
_FORWARD_BEGINS = _any("""begin forwarded message, anfang der weitergeleiteten (?:nachricht|e.mail),
    début du message (?:transféré|réexpédié), inicio del mensaje reenviado, inizio messaggio inoltrato,
    begin doorgestuurd bericht, início da mensagem (?:re)?encaminhada, start på videresendt besked,
    начало переадресованного сообщения""")
# Between dashes it counts anywhere in a line, since some phones run it together with the new text.
DIVIDER = re.compile(
    rf"(?<![-—_=])[-—_=]{{2,}}+ ?(?:{_EARLIER_MAIL}(?: from .{{1,200}}?| follows)? ?(?:[-—_=]{{2}}|$)"
    rf"|forwarded by |original ?[-—]{{2}})"
    rf"|^[-*\[‐ ]*+(?:{_EARLIER_MAIL}(?: processed by .*)?|{_FORWARD_BEGINS})[-*:\]‐ ]*+$",
    re.I,
)

# The labels of a quoted header block, by the kind of field that each names.
_LABELS = {
    "from": """from, von, de, da, van, fra, från, frá, od, lähettäjä, feladó, kimden, de la, από, от, от кого, від,
        差出人, 送信者, 发件人, 寄件者, 보낸 사람, 보낸사람, מאת, من""",
    "date": """sent, date, gesendet, datum, envoyé, envoyé le, enviado, enviado el, enviada, enviada em, fecha, data,
        inviato, verzonden, sendt, dato, skickat, lähetetty, wysłano, wysłane, odesláno, elküldve, dátum, tarih, trimis,
        отправлено, дата, надіслано, 送信日時, 日時, 发送时间, 日期, 寄件日期, 보낸 날짜, 날짜""",
    "to": """to, an, à, a, pour, para, aan, til, till, do, komu, vastaanottaja, címzett, kime, către, προς, кому, 宛先,
        收件人, 收件者, 받는 사람""",
    "subject": """subject, betreff, objet, sujet, asunto, assunto, oggetto, onderwerp, emne, ämne, aihe, temat, předmět,
        tárgy, konu, subiect, θέμα, тема, 件名, 主题, 主旨, 제목""",
    "other": "cc, bcc, reply-to, importance, message-id, return-path, received, delivered-to, kopie, kopia, копия",
}
FIELD_KINDS = _kind_of_each_label(_LABELS)

# A line such as "Sent from my iPhone". With a comma in it, or much after it, it is the sender's own sentence.
FOOTER = re.compile(
    _any(r"""sent (?:from|with|via|using) (?:my|an?|the|yahoo|outlook|mail|gmail|aol|proton|samsung|windows|sparrow),
        sent (?:from|with|via) (?:iphone|ipad|android|blackberry|tuta\w*|k-9|spark), (?:get|download) outlook for,
        von meinem .+ gesendet, gesendet (?:von|mit) (?:meinem|der|outlook|mail),
        envoyé (?:de|depuis) (?:mon|l'application), enviado d(?:esde|e|o) (?:mi|meu), inviato da(?:l mio)? i\w+,
        (?:verstuurd|verzonden) (?:vanaf|met) mijn, sendt fra min, skickat från min, wysłane z (?:mojego|iphone\S*),
        отправлено (?:с|из), iphoneから送信, 发自我的\w*""")
    + r"\b(?!.*, )(?=.{0,100}$)",
    re.I,
)
