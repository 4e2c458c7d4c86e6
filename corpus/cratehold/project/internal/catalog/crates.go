package catalog

// Crate is a named project.
type Crate struct {
	ID       int64
	OwnerID  int64
	Owner    string
	Name     string
	Summary  string
	License  string
	Readme   string
	Excludes string // one glob a line, left out of slim downloads
}

// Release is one published version of a crate.
type Release struct {
	Version   string `json:"version"`
	Digest    string `json:"sha256"`
	Published string `json:"published"`
}

// AddCrate claims a name for its owner.
func (c *Catalog) AddCrate(crate Crate) error {
	err := c.db.QueryRow(`INSERT INTO crates (name, owner_id, summary, license) VALUES (?, ?, ?, ?)
		ON CONFLICT DO NOTHING RETURNING id`, crate.Name, crate.OwnerID, crate.Summary, crate.License).Scan(&crate.ID)
	return noRows(err, ErrTaken)
}

// Crate finds a crate by its name.
func (c *Catalog) Crate(name string) (Crate, error) {
	var k Crate
	row := c.db.QueryRow(`SELECT c.id, c.owner_id, a.login, c.name, c.summary, c.license, c.readme, c.excludes
		FROM crates c JOIN accounts a ON a.id = c.owner_id WHERE c.name = ?`, name)
	err := row.Scan(&k.ID, &k.OwnerID, &k.Owner, &k.Name, &k.Summary, &k.License, &k.Readme, &k.Excludes)
	return k, noRows(err, ErrNotFound)
}

// UpdateCrate stores the fields of the settings page.
func (c *Catalog) UpdateCrate(crate Crate) error {
	_, err := c.db.Exec(`UPDATE crates SET summary = ?, readme = ?, excludes = ? WHERE id = ?`,
		crate.Summary, crate.Readme, crate.Excludes, crate.ID)
	return err
}

// AddRelease records a version, which must be new to the crate.
func (c *Catalog) AddRelease(crate Crate, version, digest string) (Release, error) {
	release := Release{Version: version, Digest: digest}
	err := c.db.QueryRow(`INSERT INTO releases (crate_id, version, digest) VALUES (?, ?, ?)
		ON CONFLICT DO NOTHING RETURNING published`, crate.ID, version, digest).Scan(&release.Published)
	return release, noRows(err, ErrTaken)
}

// Release finds one version of a crate.
func (c *Catalog) Release(crate Crate, version string) (Release, error) {
	var r Release
	err := c.db.QueryRow(`SELECT version, digest, published FROM releases WHERE crate_id = ? AND version = ?`,
		crate.ID, version).Scan(&r.Version, &r.Digest, &r.Published)
	return r, noRows(err, ErrNotFound)
}

// Releases lists a crate's latest releases, newest first.
func (c *Catalog) Releases(crate Crate) ([]Release, error) {
	rows, err := c.db.Query(`SELECT version, digest, published FROM releases
		WHERE crate_id = ? ORDER BY id DESC LIMIT 200`, crate.ID)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	releases := []Release{}
	for rows.Next() {
		var r Release
		if err := rows.Scan(&r.Version, &r.Digest, &r.Published); err != nil {
			return nil, err
		}
		releases = append(releases, r)
	}
	return releases, rows.Err()
}
