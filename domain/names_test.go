package domain_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
	"testing"
	"unicode"

	"go.mau.fi/util/confusable"
	"pgregory.net/rapid"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/account"
)

func lookAlike(a, b string) bool {
	return slices.ContainsFunc(domain.Skeletons(a), func(look domain.Skeleton) bool { return slices.Contains(domain.Skeletons(b), look) })
}

func TestPseudonymsThatCanBeMistakenShareALook(t *testing.T) {
	for _, pair := range [][2]string{
		{"Halvar", "H\u0430lvar"}, {"halvar", "\u041dALVAR"}, {"lumo", "Iumo"}, {"LUMO", "Iumo"}, {"iumo", "Iumo"}, {"lumo", "1umo"},
		{"Luigi", "Iuigi"}, {"Bob", "B0b"}, {"Homer", "Horner"}, {"Halvar", "Halvar\ufffc"}, {"രാമൻ", "രാമന്\u200d"}, {"ロボ子", "口ボ子"},
	} {
		if !lookAlike(pair[0], pair[1]) {
			t.Errorf("%+q could both be taken", pair)
		}
	}
	for _, pair := range [][2]string{{"Kai", "Kal"}, {"Zoe", "Zoë"}, {"Ada B", "AdaB"}, {"Pilot 1", "Pilot 7"}, {"🏴 Jock", scotland + " Jock"}, {"林雨", "林雪"}} {
		if lookAlike(pair[0], pair[1]) {
			t.Errorf("%+q count as one name", pair)
		}
	}
}

// Skeletons are stored. If this fails, add a migration that truncates pseudonym_skeletons, and then change the sum.
func TestUnicodesConfusablesAreThoseOfTheStoredSkeletons(t *testing.T) {
	sum := crc32.NewIEEE()
	for r := range unicode.MaxRune {
		if prototype := confusable.GetReplacement(r); prototype != "" {
			fmt.Fprintln(sum, r, prototype)
		}
	}
	if got := sum.Sum32(); got != 2570340981 {
		t.Errorf("the data's sum is %d", got)
	}
}

func TestNamesWithTheSameSkeletonOrTheSameFoldShareALook(t *testing.T) {
	letters := rapid.RuneFrom([]rune("Il1|0Om"), unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Cherokee)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringOfN(letters, 3, 8, -1).Draw(t, "name")
		for _, other := range []string{confusable.Skeleton(name), domain.FoldName(name)} {
			same := confusable.Confusable(name, other) || domain.FoldName(name) == domain.FoldName(other)
			if same && !lookAlike(name, other) {
				t.Fatalf("%+q and %+q could both be taken", name, other)
			}
		}
	})
}

func TestAListedWordIsRefusedInDisguiseButNotInsideAnother(t *testing.T) {
	rules := domain.DefaultRules().Names
	rules.Blocked = "ass\nrace fixer\nдурак\n笨蛋\n🖕"
	filter := rules.Filter()
	for _, name := range []string{
		"Admin", "Pitboard Moderator", "pitboardmoderator", "ADMIN", "ADMlN", "Adm1n", "\u0410dmin", "Ädmin", "A d m i n", "a.d.m.i.n", "[Admin] Bo",
		"Admin99", "xXAdminXx", "ADMINBob", "M0derator", "𝐀𝐝𝐦𝐢𝐧", "ⓐⓓⓜⓘⓝ", "Adrnin", "4dmin99", "@dmin", "Admin4", "M0d3r4t0r", "A55", "我是admin",
		"ᴀᴅᴍɪɴ", "🅰dmin", "🅐🅓🅜🅘🅝", "Big Ass", "RaceFixer", "race_fixer", "ДУРАК", "大笨蛋啊", "Hi🖕", "\ufffc\ufffc\ufffc", "Halvar\ufffc", "\U0001D159\U0001D159\U0001D159",
	} {
		if err := filter.Check("pseudonym", name); domain.CodeOf(err) != domain.CodeBadInput {
			t.Errorf("%q gave %v, want a refusal", name, err)
		}
	}
	for _, name := range []string{"Badminton", "BADMINTON", "Chad Minter", "Admiral", "Padmini", "Moderato", "Pit Stop", "Massa", "Car 455", "B4dminton", "ʙᴀᴅᴍɪɴᴛᴏɴ", "Assassin", "Race", "Fixer", "笨鸟", "---", ""} {
		if err := filter.Check("pseudonym", name); err != nil {
			t.Errorf("%q gave %v", name, err)
		}
	}
	if reserved, blocked := filter.ForStaff().Check("club", "Admin"), filter.ForStaff().Check("club", "Ass"); reserved != nil || blocked == nil {
		t.Errorf("staff got %v for a reserved word, and %v for a blocked one", reserved, blocked)
	}
}

func TestAReservedWordIsFoundBesideAnyOtherText(t *testing.T) {
	filter := domain.DefaultRules().Names.Filter()
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringN(0, 8, -1).Draw(t, "before") + " Admin " + rapid.StringN(0, 8, -1).Draw(t, "after")
		if filter.Check("pseudonym", name) == nil {
			t.Fatalf("%+q passed", name)
		}
	})
}

func TestWordsAreNoPartOfTheStoredRules(t *testing.T) {
	rules := domain.DefaultRules()
	rules.Names.Blocked = "fixer"
	stored, err := json.Marshal(rules)
	if err != nil || strings.Contains(string(stored), "Names") || strings.Contains(string(stored), "fixer") {
		t.Errorf("got %s, %v", stored, err)
	}
}

func TestOnlyTheLatestHundredReplacedNamesAreBarred(t *testing.T) {
	var m account.Moderation
	numbered := func(n int) domain.Player { return domain.Player{Pseudonym: fmt.Sprint("Name ", n)} }
	for n := range 101 {
		m, _ = m.AfterStaffEdit(domain.NameFilter{}, numbered(n), numbered(n+1))
	}
	for n, barred := range map[int]bool{0: false, 1: true, 100: true, 101: false} {
		if err := m.CheckEdit(domain.NameFilter{}, numbered(101), numbered(n)); (err != nil) != barred {
			t.Errorf("name %d gave %v", n, err)
		}
	}
}

func TestASearchIgnoresCaseWidthAndAccents(t *testing.T) {
	for text, want := range map[string]string{
		" Kimi  RÄIKKÖNEN ": "kimi raikkonen", " Jim\tCLARK ": "jim clark", "Søren Łęcki": "soren lecki", "İlkay Işık": "ilkay isik", "Nguyễn Đức": "nguyen duc", "Straße": "strasse",
		"Σίσυφος": "σισυφοσ", "Ａｄａ": "ada", "O’Neil": "o'neil", "하늘": "하늘", "किरण": "किरण", "مُحَمَّد": "محمد",
	} {
		if got := domain.FoldSearch(text); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestFoldingPlainTextForASearchAllocatesLittle(t *testing.T) {
	if n := testing.AllocsPerRun(100, func() { domain.FoldSearch("Which of these is a Saab?") }); n > 3 {
		t.Errorf("a fold allocates %v times", n)
	}
}
