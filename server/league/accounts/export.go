package accounts

import (
	"bytes"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/pitboard/pitboard/domain"
	"github.com/pitboard/pitboard/domain/racing"
	"github.com/pitboard/pitboard/server/internal/pg"
)

// Export returns what is stored about a player at one instant, as a JSON object
// with a list for each of [exportedTables]. The rows of all the lists are cut into
// pages of about size bytes, counted from 1, and only those of one page are held in memory.
func (s *Service) Export(ctx context.Context, id domain.PlayerID, page int32, size int) (string, error) {
	var doc *exportPage
	err := s.db.Snapshot(ctx, func(ctx context.Context, from pg.Reader) error {
		doc = &exportPage{from: int64(page-1) * int64(size), to: int64(page) * int64(size)}
		fmt.Fprintf(doc, `{"id":"%v","page":%d`, id, page)
		for _, table := range exportedTables {
			if err := doc.addList(ctx, from, table, id); err != nil {
				return fmt.Errorf("export %s: %w", table.name, err)
			}
		}
		fmt.Fprintf(doc, `,"morePages":%t}`, doc.more)
		return nil
	})
	if err != nil {
		return "", err
	}
	return doc.String(), nil
}

// rowOverhead is what a row counts for beyond its stored bytes, since its JSON names each column.
const rowOverhead = 320

// rowsFrom gives up to $4 of a query's rows as JSON, from the byte $2 on, with where each starts and ends. A row
// counts for its stored bytes and $3, so those before cost little. The last is given in any case, for its end.
const rowsFrom = `
	SELECT ends - size, ends, to_jsonb(t) - 'player' FROM (
	    SELECT t, size, sum(size) OVER earlier AS ends, lead(false, 1, true) OVER earlier AS last
	    FROM (SELECT t, pg_column_size(t) + $3 AS size FROM (SELECT t FROM (%s) AS t OFFSET 0) AS whole) AS sized
	    WINDOW earlier AS (ROWS UNBOUNDED PRECEDING)
	) AS placed WHERE ends - size >= $2 OR last LIMIT $4`

// An exportPage takes the rows that start between two offsets, which count from the start of the next list.
type exportPage struct {
	strings.Builder
	from, to int64
	more     bool
}

func (p *exportPage) addList(ctx context.Context, from pg.Reader, table exportedTable, id domain.PlayerID) error {
	fmt.Fprintf(p, `,"%s":[`, table.name)
	defer p.WriteString("]")
	if p.more {
		return nil
	}
	pastFull := max(0, p.to-max(0, p.from))/rowOverhead + 2
	rows, err := from.Query(ctx, fmt.Sprintf(rowsFrom, table.query), int64(id), p.from, rowOverhead, pastFull)
	if err != nil {
		return err
	}
	defer rows.Close()
	var start, end int64
	for separator := ""; rows.Next(); {
		var row []byte
		if err := rows.Scan(&start, &end, &row); err != nil {
			return err
		}
		if p.more = start >= p.to; p.more || start < p.from {
			break
		}
		if row, err = unpackColumns(row, id); err != nil {
			return err
		}
		p.WriteString(separator)
		p.Write(row)
		separator = ","
	}
	p.from, p.to = p.from-end, p.to-end
	return rows.Err()
}

// packedColumns reads the columns that are stored as bytes, in whichever table.
var packedColumns = map[string]func([]byte) (any, error){
	"form":           func(packed []byte) (any, error) { return racing.UnpackForm(packed) },
	"license":        func(packed []byte) (any, error) { return racing.UnpackLicense(packed) },
	"license_before": func(packed []byte) (any, error) { return racing.UnpackLicense(packed) },
}

// unpackColumns replaces the hex digits that PostgreSQL gives for a packed column with what they mean.
func unpackColumns(row []byte, player domain.PlayerID) ([]byte, error) {
	var columns map[string]json.RawMessage
	if err := json.Unmarshal(row, &columns); err != nil {
		return nil, err
	}
	shown := make(map[string]any, len(columns))
	for name, value := range columns {
		digits, isBytes := bytes.CutPrefix(value, []byte(`"\\x`))
		unpack, show := packedColumns[name], sharedColumns[name]
		if shown[name] = value; unpack == nil && show == nil || !isBytes {
			continue
		}
		packed, err := hex.AppendDecode(nil, bytes.TrimSuffix(digits, []byte(`"`)))
		switch {
		case err != nil:
		case show != nil:
			delete(shown, name)
			err = show(shown, packed, player)
		default:
			shown[name], err = unpack(packed)
		}
		if err != nil {
			return nil, err
		}
	}
	return json.Marshal(shown)
}
