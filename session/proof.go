package session

// The witnesses of an answer's end, strongest first.
const (
	ProofRecord = "record" // the site's record says that it is finished
	ProofStatus = "status" // the site's status route does
	ProofMarker = "marker" // only the page does
)

// Witness is the answer's Proof. Where none was stored, it is the least that the answer's source vouches for.
func (a *Answer) Witness() string {
	switch {
	case a.Proof != "":
		return a.Proof
	case a.Source == "record":
		return ProofRecord
	}
	return ProofMarker
}
