package cdp

import (
	"context"
	"encoding/json"
	"path"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// FileTypes returns the media types that Chrome's own picker gives files of these
// names. It asks by picking paths that do not exist, in an input that is not in the page.
func (w *World) FileTypes(ctx context.Context, names []string) ([]string, error) {
	object, err := w.load(ctx)
	if err != nil {
		return nil, w.explain(err)
	}
	input, err := Call(ctx, w.tab, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID:            object,
		FunctionDeclaration: "() => Object.assign(document.createElement('input'), { type: 'file', multiple: true })",
	})
	if err != nil {
		return nil, w.explain(err)
	}
	if input.ExceptionDetails != nil {
		return nil, thrown(input.ExceptionDetails)
	}
	paths := make([]string, len(names))
	for at, name := range names {
		paths[at] = path.Join("/webai-no-such-folder", path.Base(name))
	}
	if _, err := Call(ctx, w.tab, dom.SetFileInputFiles, dom.SetFileInputFilesParams{ObjectID: input.Result.ObjectID, Files: paths}); err != nil {
		return nil, w.explain(err)
	}
	picked, err := Call(ctx, w.tab, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID:            input.Result.ObjectID,
		FunctionDeclaration: "function () { return Array.from(this.files, (file) => file.type); }",
		ReturnByValue:       new(true),
	})
	if err != nil {
		return nil, w.explain(err)
	}
	types := make([]string, 0, len(names))
	err = json.Unmarshal(picked.Result.Value, &types)
	return types, err
}
