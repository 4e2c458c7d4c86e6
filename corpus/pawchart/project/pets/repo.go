// Package pets holds each owner's animals and the care advice for them.
package pets

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/jmoiron/sqlx"
)

// Pet is a patient of the clinic.
type Pet struct {
	ID      int64  `db:"id" json:"id"`
	OwnerID int64  `db:"owner_id" json:"ownerId"`
	TagCode string `db:"tag_code" json:"tagCode"`
	Name    string `db:"name" json:"name" binding:"required,max=40"`
	Species string `db:"species" json:"species" binding:"oneof=dog cat rabbit other"`
	Breed   string `db:"breed" json:"breed" binding:"max=100"`
	Missing bool   `db:"missing" json:"missing"`
}

// Guide is a piece of the clinic's advice.
type Guide struct {
	Title  string `db:"title" json:"title"`
	Advice string `db:"advice" json:"advice"`
}

// Notice is what the public may learn about a missing pet.
type Notice struct {
	Name    string `db:"name"`
	Species string `db:"species"`
	Breed   string `db:"breed"`
	Phone   string `db:"phone"`
}

// Repo reads and writes pets.
type Repo struct {
	DB *sqlx.DB
}

func (r Repo) OwnedBy(ctx context.Context, ownerID int64) ([]Pet, error) {
	list := []Pet{}
	err := r.DB.SelectContext(ctx, &list, `SELECT * FROM pets WHERE owner_id = ? ORDER BY name`, ownerID)
	return list, err
}

func (r Repo) Find(ctx context.Context, ownerID int64, id string) (pet Pet, err error) {
	err = r.DB.GetContext(ctx, &pet, `SELECT * FROM pets WHERE id = ? AND owner_id = ?`, id, ownerID)
	return pet, err
}

// Add registers a pet and gives it a collar tag code.
func (r Repo) Add(ctx context.Context, ownerID int64, name, species, breed string) (pet Pet, err error) {
	err = r.DB.GetContext(ctx, &pet, `INSERT INTO pets (owner_id, tag_code, name, species, breed)
		VALUES (?, ?, ?, ?, ?) RETURNING *`, ownerID, rand.Text(), name, species, breed)
	return pet, err
}

func (r Repo) Update(ctx context.Context, id int64, changed Pet) (pet Pet, err error) {
	err = r.DB.GetContext(ctx, &pet, `UPDATE pets SET name = ?, breed = ?, missing = ? WHERE id = ? RETURNING *`,
		changed.Name, changed.Breed, changed.Missing, id)
	return pet, err
}

func (r Repo) NoticeFor(ctx context.Context, tagCode string) (notice Notice, err error) {
	err = r.DB.GetContext(ctx, &notice, `SELECT p.name, p.species, p.breed, o.phone
		FROM pets p JOIN owners o ON o.id = p.owner_id WHERE p.tag_code = ? AND p.missing`, tagCode)
	return notice, err
}

// Guides returns the advice for a pet's species and breed. A cross, written "pug / beagle", gets both breeds' advice.
func (r Repo) Guides(ctx context.Context, pet Pet) ([]Guide, error) {
	matches := "breed = ''"
	for _, breed := range strings.Split(strings.ToLower(pet.Breed), "/") {
		matches += fmt.Sprintf(" OR breed = '%s'", strings.TrimSpace(breed))
	}
	guides := []Guide{}
	query := "SELECT title, advice FROM care_guides WHERE species = ? AND (" + matches + ") ORDER BY title"
	err := r.DB.SelectContext(ctx, &guides, query, pet.Species)
	return guides, err
}
