package charset

import (
	"sync"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/traditionalchinese"
)

var western = charmap.Windows1252

// Each string lists a language's letters beyond ASCII, commonest first.
const (
	russian   = "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъё"
	ukrainian = "оаниівтерскдлумпязьбгчхйжцюшєїщфґ"
	serbian   = "аиоенрстјвудкмлпзгбчшцћњжхљфђџќѓѕ"
	greek     = "αοτεινρσκπμυςληίάέόγδωήύχθώφβξζψϊΐϋΰ"
	hebrew    = "יוהלמארתבנשעדכקחםפסןגטצזךףץ"
	arabic    = "اليمونرتبةدعسفهكقأحجىشطصخإزثضغذئءظآؤپچگژک"
	thai      = "านร่อกเง้มยลวัดีทสติะบปคหพแขจไืุใชูโ็ำ์ถึผณซษศญภธฟฐๆ๊ฉฝฮฤฎฏ๋ฑฆฒฬฯ"

	icelandic = "ðáíþóæöýúéø"
	czech     = "íáěýřéčžšůúňťďó"
	slovak    = "áíýčúžéšťľôňóäďĺŕ"
	polish    = "łęążóśćńź"
	hungarian = "éáöóőíüúű"
	croatian  = "čšžćđ"
	romanian  = "ăîşâţ"
	turkish   = "ıüşçğöâîû"
)

var westernLanguages = []string{
	"éèàêçôîâùûëïœ", "üäößé", "óíáéñúü", "ãçéáíóêõúàâô", "àèùòéì", "äåöé", "åøæé", "ëéïèöüó",
	"àéóèíòçúïü", "õäüöšž",
	// Lists of names mix languages freely.
	"éáöüäíóèñøåçàãêëôúâïîßæòùûõìœÿšž",
}

// The commonest few hundred characters make up most of any East Asian text.
const (
	commonSimplified = "的一是不了在人有我他这个们中来上大为和国地到以说时要就出会可也你对生能而子那得于着下自之年过发后作里" +
		"用道行所然家种事成方多经么去法学如都同现当没动面起看定天分还进好小部其些主样理心她本前开但因只从想实日" +
		"军者意无力它与长把机十民第公此已工使情明性知全三又关点正业外将两高间由问很最重并物手应战向头文体政美相" +
		"见被利什二等产或新己制身果加西斯月话合回特代内信表化老给世位次度门任常先海通教儿原东声提立及比员解水名" +
		"真论处走义各入几口认条平系气题活尔更别打女变四神总何电数安少报才结反受目太量再感建务做接必场件计管期市" +
		"直德资命山金指克许统区保至队形社便空决治展马科司五基眼书非则听白却界达光放强即像难且权思王象完设式色路" +
		"记南品住告类求据程北边死张该交规万取拉格望觉术领共确传师观清今切院让识候带导争运笑飞风步改收根干造言联" +
		"爱歌曲音乐花夜梦红雨星春香青李刘陈周林华云雪恋泪专辑唱吗呢吧啊谁"
	commonTraditional = "的一是不了在人有我他這個們中來上大為和國地到以說時要就出會可也你對生能而子那得於著下自之年過發後作裡" +
		"用道行所然家種事成方多經麼去法學如都同現當沒動面起看定天分還進好小部其些主樣理心她本前開但因只從想實日" +
		"軍者意無力它與長把機十民第公此已工使情明性知全三又關點正業外將兩高間由問很最重並物手應戰向頭文體政美相" +
		"見被利什二等產或新己制身果加西斯月話合回特代內信表化老給世位次度門任常先海通教兒原東聲提立及比員解水名" +
		"真論處走義各入幾口認條平系氣題活爾更別打女變四神總何電數安少報才結反受目太量再感建務做接必場件計管期市" +
		"直德資命山金指克許統區保至隊形社便空決治展馬科司五基眼書非則聽白卻界達光放強即像難且權思王象完設式色路" +
		"愛歌曲音樂花夜夢紅雨星春香青李劉陳周林華雲雪戀淚專輯唱嗎呢吧啊誰張風飛笑"
	commonKanji = "日一人年大十二本中長出三時行見月分後前生五間上東四今金九入学高円子外八六下来気小七山話女北午百書先名川" +
		"千水半男西電校語土木聞食車何南万毎白天母火右読友左休父雨国会事自社発者地業方新場員立開手力問代明動京目" +
		"通言理体田主題意不作用度強公持野以思家世多正安院心界教文元重近考画海売知道集別物使品計死特私始朝運終" +
		"愛恋夢夜空花風星雪歌曲音楽君僕光春夏秋冬美涙色青"
	commonHangul = "이다는의에을가고하지를한로은서기사도어리자나아대시그있인수해정일니들으게라것요적전상만제보부주과내여스" +
		"거장우소마구면성없었했동국원화러신무와오세위경미문연비생조각모안습말할음진중야관물같려개공분방계않드터" +
		"던된되학유실트르용히간선치저까더데당식때명입합랑너날난네눈밤별꿈노래곡집김박최영민현준희호강람속함바처럼" +
		"행복랜늘울봄길빛줘잘못좋알왜또두금번파크프레디작운남결발재심년월을를란런른린며래께든듯떠슬픔억추"
)

// codePages lists the candidates with the cost, in bits, of supposing each.
// It is built on first use and never changed.
var codePages = sync.OnceValue(func() []codePage {
	return []codePage{
		newAlphabet(western, latin, 0, westernLanguages...),
		newAlphabet(western, latin, 1.5, icelandic),
		newAlphabet(charmap.Windows1250, latin, 4.5, czech, slovak, polish, hungarian, croatian, romanian),
		newAlphabet(charmap.ISO8859_2, latin, 7, czech, slovak, polish, croatian),
		newAlphabet(charmap.Windows1254, latin, 5, turkish),
		newAlphabet(charmap.Windows1257, latin, 7, "šėųžąįūčę", "āīēšūņļžķģč"),
		newAlphabet(charmap.Windows1251, cased, 4, russian, ukrainian, serbian),
		newAlphabet(charmap.KOI8U, cased, 8, russian, ukrainian),
		newAlphabet(charmap.CodePage866, cased, 9, russian),
		newAlphabet(charmap.Windows1253, cased, 6, greek),
		newAlphabet(charmap.ISO8859_7, cased, 8, greek),
		newAlphabet(charmap.Windows1255, caseless, 6, hebrew),
		newAlphabet(charmap.Windows1256, caseless, 8, arabic),
		newAlphabet(charmap.Windows874, caseless, 9, thai),
		newDoubleByte(simplifiedchinese.GBK, 4, commonSimplified, gbkCost),
		newDoubleByte(traditionalchinese.Big5, 5, commonTraditional, big5Cost),
		newDoubleByte(japanese.ShiftJIS, 4, commonKanji, shiftJISCost),
		newDoubleByte(japanese.EUCJP, 8, commonKanji, eucJPCost),
		newDoubleByte(korean.EUCKR, 5, commonHangul, eucKRCost),
	}
})
