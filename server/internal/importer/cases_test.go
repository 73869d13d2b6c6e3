package importer

import (
	"archive/zip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/pitboard/pitboard/server/internal/expect"
)

// caseFile returns a small file that has a fault which a real one showed.
func caseFile(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name))
	expect.NoError(t, err)
	return string(text)
}

func naming(ours, theirs string) Options { return Options{Columns: map[string]string{ours: theirs}} }

func setting(ours, value string) Options { return Options{Values: map[string]string{ours: value}} }

func TestRacesAreReadAsTheirFilesMeanThem(t *testing.T) {
	for _, tc := range []struct {
		name string
		o    Options
		want string
	}{
		{"races-time-in-whole-seconds.csv", naming("time_ms", "time_s"), "pass --column 'time_s=time_s'"},
		{"races-time-in-whole-seconds.csv", Options{}, "moth{FINISHED 1 94000}"},
		{"races-time-in-seconds.csv", Options{}, "moth{FINISHED 1 31420} ben//newt{FINISHED 2 32700}"},
		{"races-lapped-car-takes-record.csv", Options{}, "newt{FINISHED 2 931900} cyd//toad{FINISHED 3 0}"},
		{"races-dnf-column.csv", Options{}, "ben//{FINISHED 2 0} cyd//{DNF 0 0}"},
		{"races-id-in-several-columns.csv", Options{}, `differs from track "Salt Flats"`},
		{"races-id-in-several-columns.csv", setting("race_id", "{date}-{track}-{race}"), `2025-03-01-Red Gorge-1 2025-03-01T00:00:00Z "Red Gorge" [cyd//{FINISHED 1 0} dee//{FINISHED 2 0}]`},
		{"races-id-in-several-columns.csv", setting("race_id", "{day}-{race}"), "a name in braces that no column has"},
		{"races-workbook.xlsx", Options{}, `x1 2025-03-01T00:00:00Z "" [ada//{FINISHED 1 0} ben//{FINISHED 2 0}]`},
		{"races-two-digit-year.csv", Options{}, "--date-order=day-first"},
		{"races-two-digit-year.csv", Options{DateOrder: DayFirst}, "y1 2024-03-15T00:00:00Z \"\" [ada//{FINISHED 1 0} ben//{FINISHED 2 0}]\ny2 2024-03-22T"},
		{"races-minutes-and-seconds.csv", Options{}, "1 1267000} ben//{FINISHED 2 1492000} cyd//{FINISHED 3 3730000}"},
		{"races-turf-times-and-dead-heat.csv", Options{}, "1 71400} ben//{FINISHED 1 71400} cyd//{FINISHED 3 72050}"},
		{"races-as-json.json", Options{}, "this is JSON; make it a CSV file or a workbook, with a row for each entry"},
		{"races-only-first-places.csv", Options{}, "--set position=99"},
		{"races-only-first-places.csv", setting("position", "99"), "cyd//{FINISHED 99 0} dee//{FINISHED 99 0}"},
	} {
		wantWithin(t, describeRaces(caseFile(t, tc.name), tc.o), tc.want)
	}
	const two = "race_id,date,pilot,position,%s\nr,2025-03-01,al,1,%s\nr,2025-03-01,bo,2,%s\n"
	wantWithin(t, describeRaces(fmt.Sprintf(two, "Time (s)", "5400", "5460"), naming("time_ms", "Time (s)")), "which is named for seconds")
	wantWithin(t, describeRaces(fmt.Sprintf(two, "laps,time_ms", "12,93000", "11,91000"), Options{}), "1 93000} bo//{FINISHED 2 0}")
	wantWithin(t, describeRaces(fmt.Sprintf(two, "laps,time_ms", "12.0,93000", "11.0,91000"), Options{}), "1 93000} bo//{FINISHED 2 0}")
	wantWithin(t, describeRaces(fmt.Sprintf(two, "laps,time_ms", "12,93000", "11/12,91000"), Options{}), `laps "11/12" is not a number`, "--column laps=")
	wantWithin(t, describeRaces(fmt.Sprintf(two, "laps", "12", "11/12"), Options{}), "bo//{FINISHED 2 0}")
	wantWithin(t, describeRaces(strings.Replace(fmt.Sprintf(two, "status", "W", ""), "al,1", "al,1st", 1), Options{}), "the winner's code says that they did not start")
	wantWithin(t, describeRaces(fmt.Sprintf(two, "time_ms", "1.11.40", "1.12.05"), Options{}), "could start with hours or with minutes")
	wantWithin(t, describeRaces(fmt.Sprintf(two, "rated", "yes", "no"), Options{}), `rated "no" differs`)
	wantText(t, withCentury("1/2/27 15:04", 2026), "1/2/1927 15:04")
}

func TestOneHeatUnderSeveralIDsCountsOnceAtMost(t *testing.T) {
	read := func(names ...string) string {
		var files []File
		for _, name := range names {
			files = append(files, File{name, strings.NewReader(caseFile(t, "races-same-heat-twice/"+name))})
		}
		races, err := testJob(setting("race_id", "{file}")).readRaces(files)
		expect.NoError(t, err)
		return fmt.Sprint(len(sound(races)), " sound ", faultsOf(races))
	}
	wantWithin(t, read("heat3.csv", "heat3-copy.csv"), "1 sound", `race "heat3-copy" has the time, track and pilots of race "heat3"`)
	wantWithin(t, read("heat3.csv", "heat3_corrected.csv"), "0 sound")
}

func TestAKeyNamesTheRightOption(t *testing.T) {
	read := func(name string, o Options) string {
		o.Values = map[string]string{"difficulty": "easy"}
		return describe(caseFile(t, name), testJob(o).readQuestions, func(q *question) string {
			return fmt.Sprintf("%s/%d", q.Options[q.CorrectOption], len(q.Options))
		})
	}
	const right = "Ashby/4\nDiesel/4\nA potter/4"
	wantText(t, read("questions-key-is-a-letter.csv", Options{}), right)
	wantText(t, read("questions-key-is-a-number.csv", Options{}), right)
	wantWithin(t, read("questions-key-is-an-index.json", Options{}), "--key=from-0 or --key=from-1")
	wantText(t, read("questions-key-is-an-index.json", Options{Key: KeyFrom0}), "Ashby/3\nDiesel/3\n4/4")
	wantWithin(t, describeQuestions("question,option1,option2,answer,difficulty\nWhere?,Marlow,Ashby,2.0,easy", Options{}), `["Marlow" "Ashby"]`)

	asWrong := Options{Columns: map[string]string{"wrong_1": "A", "wrong_2": "B", "wrong_3": "C", "wrong_4": "D"}}
	wantWithin(t, read("questions-key-is-a-letter.csv", asWrong), "--key=letter or --key=text")
	asWrong.Key = KeyLetter
	wantText(t, read("questions-key-is-a-letter.csv", asWrong), right)

	wantText(t, read("questions-blank-numbered-rows.csv", Options{}), "Ashby/2")
	numbered := caseFile(t, "questions-number-column-taken-for-prompt.csv")
	wantWithin(t, describeQuestions(numbered, Options{}), `"Which town builds the Quill?" ["Ashby"`)
	wantWithin(t, describeQuestions(strings.Replace(numbered, "Question Text", "Wording", 1), Options{}), `prompt "1" is only a number`)
}

func TestARefusalOfAnswersNamesTheWayOut(t *testing.T) {
	for file, want := range map[string]string{
		caseFile(t, "answers-one-column-per-question.csv"): "a row for each answer of each player, so reshape",
		caseFile(t, "answers-seconds-with-decimals.csv"):   "--column 'elapsed_s=elapsed_ms'",
		"player,question,correct,elapsed_s\nal,q,1,0.05":   "pass --column 'elapsed_s=elapsed_s' to read it, or --column elapsed_s= to",
		"player,question,correct,mode\nal,q,1,online":      "pass --column mode=",
	} {
		wantWithin(t, describeAnswers(file, Options{}), want)
	}
}

func TestAWorkbookIsReadAsItsSheetShowsIt(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Heats")
	expect.NoError(t, err)
	at := time.Date(2025, time.March, 2, 18, 30, 0, 0, time.UTC)
	for cell, row := range map[string][]any{
		"A1": {"Club Cup"},
		"A3": {"race_id", "date", "pilot", "position"},
		"A4": {"r", at, "76561198000000001", 1},
		"A5": {"r", at, 123456789012, 2},
	} {
		expect.NoError(t, book.SetSheetRow("Heats", cell, &row))
	}
	file, err := book.WriteToBuffer()
	expect.NoError(t, err)
	wantWithin(t, describeRaces(file.String(), Options{}), `the sheets "Sheet1", "Heats"; name one, as in --sheet`)
	wantText(t, describeRaces(file.String(), Options{Sheet: "Heats"}), `r 2025-03-02T18:30:00Z "" [76561198000000001//{FINISHED 1 0} 123456789012//{FINISHED 2 0}]`)
	wantWithin(t, describeRaces(file.String()[:500], Options{}), "this is no .xlsx workbook")
}

func TestAWorkbookCannotUnpackBeyondItsCap(t *testing.T) {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/worksheets/sheet1.xml", Method: zip.Deflate, UncompressedSize64: 256<<20 + 1})
	expect.NoError(t, err)
	expect.NoError(t, archive.Close())
	wantWithin(t, describeRaces(packed.String(), Options{}), "up to 256 MiB unpacked", "size exceeds")

	// A workbook stores a text once, however many cells show it.
	book := excelize.NewFile()
	expect.NoError(t, book.SetSheetRow("Sheet1", "A1", new(slices.Repeat([]string{strings.Repeat("x", 30_000)}, 40))))
	file, err := book.WriteToBuffer()
	expect.NoError(t, err)
	_, err = sheetAsCSV(file.Bytes(), "", 2<<20)
	expect.NoError(t, err)
	_, err = sheetAsCSV(file.Bytes(), "", 1<<20)
	wantWithin(t, fmt.Sprint(err), "the sheet holds more than 1 MiB of text")
}
