package httpapi

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"golang.org/x/sync/semaphore"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/internal/safefile"
	"github.com/webai-cli/webai/ledger"
)

const (
	// smallBody is the size up to which a body needs neither the disk nor a turn.
	smallBody = 32 << 10
	// readsAtOnce bounds the larger bodies that are arriving or being decoded.
	readsAtOnce = 8
	// collectAbove is the size of a body whose garbage is collected before the next gets its memory.
	collectAbove = 8 << 20
	maxUploads   = 10_000
)

// intake bounds what requests take of the service's memory. A large body goes to
// disk first, so a slow client holds none, and is then decoded in its turn.
type intake struct {
	folder   string
	reads    *semaphore.Weighted
	memory   *semaphore.Weighted
	capacity int64 // of memory: the bytes of one largest body
	fleet    bool
	presets  map[string]map[string]any // that a prompt may name
}

// newIntake removes what an earlier service was receiving when it died.
func newIntake(home string, maxBody int64, fleet bool) (*intake, error) {
	in := &intake{
		folder: filepath.Join(home, "incoming"), capacity: maxBody, fleet: fleet,
		reads: semaphore.NewWeighted(readsAtOnce), memory: semaphore.NewWeighted(maxBody),
	}
	if err := os.RemoveAll(in.folder); err != nil {
		return nil, diskError(err)
	}
	return in, nil
}

func diskError(err error) error {
	return ledger.Fail(ledger.StoreWriteFailed, "the request cannot be kept: %w", err)
}

// arrival is one request's share of the intake, until close.
type arrival struct {
	*intake
	w http.ResponseWriter
	r *http.Request

	reading bool
	held    int64
	dir     string
	files   int
	onDisk  int64 // bytes of uploads
}

// receive waits for a turn to read the request's body.
func (in *intake) receive(w http.ResponseWriter, r *http.Request) (*arrival, error) {
	a := &arrival{intake: in, w: w, r: r}
	if r.ContentLength >= 0 && r.ContentLength <= smallBody {
		return a, nil
	}
	if err := in.reads.Acquire(r.Context(), 1); err != nil {
		return nil, err
	}
	a.reading = true
	return a, nil
}

func (a *arrival) close() {
	if a.dir != "" {
		_ = os.RemoveAll(a.dir) // The next start removes what is left.
	}
	if a.held > collectAbove {
		runtime.GC()
	}
	a.memory.Release(a.held)
	a.endRead()
}

func (a *arrival) endRead() {
	if a.reading {
		a.reads.Release(1)
		a.reading = false
	}
}

// save writes a file in a folder of its own. An error of the disk is told from one of the source.
func (a *arrival) save(name string, source io.Reader) (path string, size int64, err error) {
	if a.files++; a.files > maxUploads {
		return "", 0, ledger.Fail(ledger.TooLarge, "the request has more than %d files", maxUploads).Hint("Send fewer.")
	}
	if a.dir == "" {
		_ = os.Mkdir(a.folder, 0o700) // Not MkdirAll: a home that was deleted must not come back.
		if a.dir, err = os.MkdirTemp(a.folder, ""); err != nil {
			return "", 0, diskError(err)
		}
	}
	path = filepath.Join(a.dir, strconv.Itoa(a.files), safefile.CleanName(name))
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil {
		return "", 0, diskError(err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return "", 0, diskError(err)
	}
	size, err = io.Copy(file, source)
	err = errors.Join(err, file.Close())
	if _, ofDisk := errors.AsType[*fs.PathError](err); ofDisk {
		return "", 0, diskError(err)
	} else if err != nil {
		return "", 0, bodyError(err)
	}
	return path, size, nil
}

// saveUpload is save for a file that is to be attached.
func (a *arrival) saveUpload(name string, source io.Reader) (string, error) {
	path, size, err := a.save(name, source)
	a.onDisk += size
	return path, err
}

// pending is text that has arrived: in memory if it is small, and otherwise in a file.
type pending struct {
	data []byte
	path string
	size int64
}

func (a *arrival) spool(source io.Reader) (pending, error) {
	start, err := io.ReadAll(io.LimitReader(source, smallBody+1))
	if err != nil {
		return pending{}, bodyError(err)
	}
	if len(start) <= smallBody {
		return pending{data: start}, nil
	}
	path, size, err := a.save("body", io.MultiReader(bytes.NewReader(start), source))
	return pending{path: path, size: size}, err
}

func (p pending) load() ([]byte, error) {
	if p.path == "" {
		return p.data, nil
	}
	data, err := os.ReadFile(p.path)
	if err != nil {
		return nil, diskError(err)
	}
	return data, nil
}

// reserve waits until so many bytes may be loaded. A request calls it once, so that two cannot wait for each other.
func (a *arrival) reserve(size int64) error {
	if a.fleet {
		size += a.onDisk
	}
	if size == 0 {
		return nil
	}
	size = min(size, a.capacity)
	if err := a.memory.Acquire(a.r.Context(), size); err != nil {
		return err
	}
	a.held = size
	return nil
}

// readJSON returns the whole body, as text whose values have been counted.
func (a *arrival) readJSON() ([]byte, error) {
	lift := limitRead(a.w)
	body, err := a.spool(a.r.Body)
	lift()
	if err == nil {
		err = a.reserve(body.size)
	}
	if err != nil {
		return nil, err
	}
	data, err := body.load()
	if err != nil {
		return nil, err
	}
	return jsonText(data)
}

// attach gives a request its uploads. In a fleet they go into the database, since another node may send them.
func (a *arrival) attach(request *contract.Request, paths []string) error {
	if !a.fleet {
		request.Files = paths
		return nil
	}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return diskError(err)
		}
		request.Uploads = append(request.Uploads, contract.Upload{Name: filepath.Base(path), Data: data})
	}
	return nil
}

// metered puts a handler that reads its whole body under the intake's bounds.
func (in *intake) metered(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			next.ServeHTTP(w, r)
			return
		}
		a, err := in.receive(w, r)
		if err != nil {
			fail(w, err)
			return
		}
		defer a.close()
		text, err := a.readJSON()
		if err != nil {
			fail(w, err)
			return
		}
		if len(text) <= collectAbove {
			a.endRead() // The call may wait long for its answer.
		}
		r.Body = io.NopCloser(bytes.NewReader(text))
		next.ServeHTTP(w, r)
	})
}
