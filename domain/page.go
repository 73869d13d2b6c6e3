package domain

// Page asks for up to Limit items of the list Of, past the item whose cursor
// is After. The zero cursor is the start.
type Page[List, Cursor comparable] struct {
	Of    List
	After Cursor
	Limit int32
}
