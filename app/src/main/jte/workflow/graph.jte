@import dev.ladle.app.console.graph.PositionedGraph
@import dev.ladle.app.console.*
@import dev.ladle.app.console.WorkflowGraphView.GraphNode
@import dev.ladle.app.console.WorkflowPage.WorkflowView
@param WorkflowView view
<section class="card" id="graph">
  @if(view.graph().isEmpty())
    <header><h2>Graph</h2></header>
    <p class="empty">This workflow has more than ${WorkflowGraphView.MOST_NODES} nodes, which is too many to draw. The timeline lists its actions.</p>
  @else
    !{WorkflowGraphView graph = view.graph().get();}
    !{PositionedGraph drawing = graph.drawing();}
    !{PageLink here = view.address().with("node", view.panel().name());}
    <header>
      <h2>Graph</h2>
      <label class="push"><input type="checkbox" id="fit"> Fit</label>
      @if(view.allErrors())
        <a data-in-place href="${here.without("errors").href()}">Hide unused error paths</a>
      @elseif(graph.hiddenErrors() > 0)
        <a data-in-place href="${here.with("errors", "all").href()}">Show ${DisplayFormat.count(graph.hiddenErrors(), "unused error path")}</a>
      @endif
    </header>
    <div class="graph">
      <svg class="${graph.snug() ? "snug" : null}" width="${drawing.width()}" height="${drawing.height()}" viewBox="0 0 ${drawing.width()} ${drawing.height()}" role="group" aria-label="The workflow's nodes">
        <defs>
          @for(String id : java.util.List.of("head", "head-taken", "head-error"))
            <marker id="${id}" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="8" refX="5" refY="4" orient="auto"><path d="M0 0L7 4L0 8z"/></marker>
          @endfor
        </defs>
        <g id="edges">
          @for(PositionedGraph.Line line : drawing.lines())
            <path class="edge${line.error() ? " error" : ""}${line.taken() ? " taken" : ""}${line.head() ? " head" : ""}" d="${line.path()}"/>
          @endfor
        </g>
        @for(PositionedGraph.Box box : drawing.boxes())
          !{GraphNode node = graph.node(box);}
          !{int width = box.shape().width();}
          !{int height = box.shape().height();}
          !{int radius = node.action() ? 8 : height / 2;}
          <a class="node ${node.state().style()}${node.action() ? "" : " control"}${node.name().equals(view.panel().name()) ? " chosen" : ""}" href="${view.href(node.name())}" data-key="${node.name()}" data-item data-in-place aria-label="${node.name()}: ${node.status()}">
            <g transform="translate(${box.x()} ${box.y()})">
              <title>${node.name()}: ${node.status()}</title>
              <rect class="halo" x="-4" y="-4" width="${width + 8}" height="${height + 8}" rx="${radius + 4}"/>
              <rect width="${width}" height="${height}" rx="${radius}"/>
              @if(node.action())
                <use href="#i-${node.state().style()}" x="11" y="16" width="18" height="18"/>
                <text x="38" y="22">${node.label()}</text>
                <text class="detail" x="38" y="38">${node.detail()}</text>
              @else
                <use href="#i-${node.state().style()}" x="8" y="7" width="14" height="14"/>
                <text x="28" y="18">${node.label()} <tspan>${node.detail()}</tspan></text>
              @endif
            </g>
          </a>
        @endfor
      </svg>
    </div>
  @endif
</section>
