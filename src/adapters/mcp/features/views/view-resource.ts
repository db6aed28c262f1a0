import { Injectable } from '@nestjs/common';
import { VIEW_MIME_TYPE, wantsViews } from '../../peer.js';
import { Resources } from '../resources/resources.js';
import { VIEW_URI, ViewTools } from './view-tools.js';

/** Serves the view's page. It names no domains, so the host gives it no network. */
@Injectable()
export class ViewResource {
  constructor(resources: Resources, tools: ViewTools) {
    if (!tools.isOn) return;
    resources.add({
      uri: VIEW_URI,
      name: 'view',
      description: 'The page that draws pipelines, insights and dashboards',
      mimeType: VIEW_MIME_TYPE,
      isFor: wantsViews,
      async read() {
        const { DOCUMENT } = await import('./document.js');
        return { contents: [{ text: DOCUMENT, _meta: { ui: { prefersBorder: true } } }] };
      },
    });
  }
}
